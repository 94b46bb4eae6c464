//! The calls of one turn, until each has its result.

use counterfoil_facts::{CallId, WriteId};

use crate::events::{Gate, Read, ToolCall, ToolResult};

#[derive(Clone, Debug)]
pub(crate) struct Round {
    pub calls: Vec<OpenCall>,
    pub progress: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct OpenCall {
    pub call: ToolCall,
    pub gate: Option<Gate>,
    pub result: Option<ToolResult>,
}

impl Round {
    pub fn call(&mut self, id: &CallId) -> Option<&mut OpenCall> {
        self.calls.iter_mut().find(|open| open.call.id == *id)
    }
}

impl OpenCall {
    pub fn new(call: ToolCall) -> Self {
        Self { call, gate: None, result: None }
    }

    pub fn write(&self) -> Option<&WriteId> {
        match &self.gate {
            Some(Gate::Ask { write }) => Some(write),
            _ => None,
        }
    }

    pub fn read(&self) -> Option<&Read> {
        match &self.gate {
            Some(Gate::Allow { read }) => Some(read),
            _ => None,
        }
    }
}
