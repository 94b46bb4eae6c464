//! Which strings of an event are erasable: all but those whose type says otherwise. So a new field
//! can never keep someone's words by oversight.

use std::any::type_name;

use counterfoil_facts::permanent::MARK;
use serde::ser::{self, Serialize, Serializer};
use serde_json::{Error, Map, Value};

/// The JSON pointers of `value`'s erasable strings, each below `root`.
pub(super) fn erasable_places(value: &impl Serialize, root: &str) -> Result<Vec<String>, Error> {
    let mut found = Vec::new();
    value.serialize(Finder {
        pointer: root.into(),
        items: 0,
        key: String::new(),
        found: &mut found,
    })?;
    Ok(found)
}

/// Empties the strings at `places`, and returns them by pointer.
pub(super) fn take_words(event: &mut Value, places: Vec<String>) -> Value {
    let taken = places.into_iter().filter_map(|place| {
        let words = std::mem::replace(event.pointer_mut(&place)?, "".into());
        Some((place, words))
    });
    Value::Object(taken.collect())
}

pub(super) fn put_words(event: &mut Value, words: Map<String, Value>) {
    for (pointer, text) in words {
        if let Some(slot) = event.pointer_mut(&pointer) {
            *slot = text;
        }
    }
}

/// Goes through a value as JSON would, but sees its types.
struct Finder<'a> {
    pointer: String,
    /// How far a list has got.
    items: usize,
    /// A map's latest.
    key: String,
    found: &'a mut Vec<String>,
}

impl Finder<'_> {
    /// Names are our own, so none needs escaping in a pointer.
    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<(), Error> {
        // No field is a bare `str`, so this is the tag that serde adds to an enum.
        if type_name::<T>() == type_name::<str>() {
            return Ok(());
        }
        let pointer = [&self.pointer, "/", name].concat();
        value.serialize(Finder { pointer, items: 0, key: String::new(), found: self.found })
    }

    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let index = self.items.to_string();
        self.items += 1;
        self.field(&index, value)
    }

    fn within(mut self, variant: &str) -> Result<Self, Error> {
        self.pointer.extend(["/", variant]);
        Ok(self)
    }
}

/// Methods that all give the same answer, whatever their arguments.
macro_rules! answer {
    ($this:ident => $answer:expr, $kind:ty; $($method:ident($($argument:ty),*))*) => {
        $(fn $method($this, $(_: $argument),*) -> Result<$kind, Error> {
            Ok($answer)
        })*
    };
}

type Name = &'static str;

impl Serializer for Finder<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    answer! { self => (), ();
        serialize_bool(bool) serialize_char(char) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_f32(f32) serialize_f64(f64) serialize_none() serialize_unit()
        serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
    }

    answer! { self => self, Self;
        serialize_seq(Option<usize>) serialize_tuple(usize) serialize_tuple_struct(Name, usize)
        serialize_map(Option<usize>) serialize_struct(Name, usize)
    }

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        if !text.is_empty() {
            self.found.push(self.pointer);
        }
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: Name,
        value: &T,
    ) -> Result<(), Error> {
        if name == MARK { Ok(()) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self.within(variant)?)
    }

    fn serialize_tuple_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, Error> {
        self.within(variant)
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        variant: Name,
        _: usize,
    ) -> Result<Self, Error> {
        self.within(variant)
    }
}

/// Serde's traits for the inside of a list or a struct, which differ only in their names.
macro_rules! inside {
    ($($part:ident::$method:ident($($name:ident)?) => $visit:ident;)*) => {
        $(impl ser::$part for Finder<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<(), Error> {
                self.$visit($($name,)? value)
            }

            fn end(self) -> Result<(), Error> {
                Ok(())
            }
        })*
    };
}

inside! {
    SerializeSeq::serialize_element() => item;
    SerializeTuple::serialize_element() => item;
    SerializeTupleStruct::serialize_field() => item;
    SerializeTupleVariant::serialize_field() => item;
    SerializeStruct::serialize_field(name) => field;
    SerializeStructVariant::serialize_field(name) => field;
}

impl ser::SerializeMap for Finder<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.key = serde_json::from_value(serde_json::to_value(key)?)?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        let key = std::mem::take(&mut self.key);
        self.field(&key, value)
    }

    fn end(self) -> Result<(), Error> {
        Ok(())
    }
}

#[test]
fn a_string_is_erasable_whatever_its_field_is_called_unless_its_type_is_permanent() {
    use counterfoil_facts::{Email, PaymentId, Time};

    #[derive(serde::Serialize)]
    #[serde(tag = "kind")]
    enum Mail {
        Sent { body: String, from: Email, id: Vec<String>, about: PaymentId, when: Time },
    }
    let from = Email::parse("kim@example.com").unwrap();
    let when = Time::default();
    let id = vec![String::new(), "kim".into()];
    let mail = Mail::Sent { body: "Dear Kim".into(), from, id, about: "ch_1".into(), when };
    assert_eq!(erasable_places(&mail, "").unwrap(), ["/body", "/from", "/id/1"]);
}
