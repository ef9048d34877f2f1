//! What goes into a statement and comes out of it.

use playbook_protocol::{DeviceId, FileName, Handle, PublicId, ReleaseId, SuggestionId};

use crate::{Error, Result};

/// A null keeps its type, because PostgreSQL is told the type of each parameter.
pub(crate) enum Param {
    Bool(bool),
    Int(Option<i64>),
    Text(Option<String>),
    Bytes(Vec<u8>),
    /// Read with `SELECT value FROM unnest($1) AS value`.
    Ints(Vec<i64>),
}

macro_rules! params {
    ($($value:expr),* $(,)?) => { vec![$($crate::db::Param::from($value)),*] };
}
pub(crate) use params;

/// Stores an enum as a word for each of its variants.
macro_rules! words {
    ($type:ident: $($variant:ident $word:literal),*) => {
        impl From<$type> for $crate::db::Param {
            fn from(value: $type) -> Self {
                match value { $($type::$variant => $word.into()),* }
            }
        }

        impl $crate::db::FromCell for $type {
            fn from_cell(cell: $crate::db::Cell) -> Option<Self> {
                match <String as $crate::db::FromCell>::from_cell(cell)?.as_str() {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use words;

macro_rules! into_param {
    ($($type:ty => $convert:expr;)*) => {$(
        impl From<$type> for Param {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

into_param! {
    bool => Param::Bool;
    i64 => |number| Param::Int(Some(number));
    u32 => |number| Param::Int(Some(i64::from(number)));
    Option<i64> => Param::Int;
    String => |text| Param::Text(Some(text));
    &str => |text: &str| Param::Text(Some(text.to_owned()));
    Option<&str> => |text: Option<&str>| Param::Text(text.map(str::to_owned));
    &[u8] => |bytes: &[u8]| Param::Bytes(bytes.to_vec());
    Vec<i64> => Param::Ints;
    &Handle => |handle: &Handle| Param::from(handle.as_str());
    &PublicId => |id: &PublicId| Param::from(id.as_str());
    &ReleaseId => |id: &ReleaseId| Param::from(id.as_str());
    &SuggestionId => |id: &SuggestionId| Param::from(id.as_str());
    &DeviceId => |id: &DeviceId| Param::from(id.as_str());
    &FileName => |name: &FileName| Param::from(name.as_str());
}

pub(crate) enum Cell {
    Null,
    Int(i64),
    Text(String),
    Bytes(Vec<u8>),
}

pub(crate) trait FromCell: Sized {
    /// `None` if the cell holds something else.
    fn from_cell(cell: Cell) -> Option<Self>;
}

macro_rules! from_cell {
    ($($type:ty: $variant:ident => $convert:expr;)*) => {$(
        impl FromCell for $type {
            fn from_cell(cell: Cell) -> Option<Self> {
                if let Cell::$variant(value) = cell { $convert(value) } else { None }
            }
        }
    )*};
}

from_cell! {
    bool: Int => |number| Some(number != 0);
    i64: Int => Some;
    u32: Int => |number| u32::try_from(number).ok();
    u64: Int => |number| u64::try_from(number).ok();
    String: Text => Some;
    Vec<u8>: Bytes => Some;
    Handle: Text => |text| Handle::try_from(text).ok();
    PublicId: Text => |text| PublicId::try_from(text).ok();
    ReleaseId: Text => |text| ReleaseId::try_from(text).ok();
    SuggestionId: Text => |text| SuggestionId::try_from(text).ok();
    DeviceId: Text => |text| DeviceId::try_from(text).ok();
    FileName: Text => |text| FileName::try_from(text).ok();
}

impl<T: FromCell> FromCell for Option<T> {
    fn from_cell(cell: Cell) -> Option<Self> {
        if let Cell::Null = cell { Some(None) } else { T::from_cell(cell).map(Some) }
    }
}

pub(crate) trait FromRow: Sized {
    fn from_row(row: Vec<Cell>) -> Result<Self>;
}

fn next<T: FromCell>(cells: &mut impl Iterator<Item = Cell>) -> Result<T> {
    let wrong = || Error::Database(format!("a column does not hold a {}", std::any::type_name::<T>()));
    cells.next().and_then(T::from_cell).ok_or_else(wrong)
}

macro_rules! from_row {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: FromCell, $($rest: FromCell),*> FromRow for ($first, $($rest),*) {
            fn from_row(row: Vec<Cell>) -> Result<Self> {
                let cells = &mut row.into_iter();
                Ok((next::<$first>(cells)?, $(next::<$rest>(cells)?),*))
            }
        }
        from_row!($($rest)*);
    };
}

from_row!(A B C D E F G H I);
