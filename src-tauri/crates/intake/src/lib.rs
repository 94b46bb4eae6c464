//! Mail and CSV files in, plain records out.
