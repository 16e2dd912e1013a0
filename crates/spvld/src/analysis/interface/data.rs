//! Types as plain data. Unlike nodes, they can be compared across the graphs of a pipeline's stages,
//! and handed to users.

use std::fmt;

use spvld_grammar::enums::{Dim, ImageFormat};

/// A Boolean, an integer or a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScalarType {
    /// A Boolean.
    Bool,
    /// A signed integer of so many bits.
    Int(u32),
    /// An unsigned one.
    Uint(u32),
    /// A float.
    Float(u32),
}

/// The type of a variable or a member. It displays as in messages: `f32x4`, `Light[8]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataType {
    /// One scalar.
    Scalar(ScalarType),
    /// A vector.
    #[non_exhaustive]
    Vector {
        /// The type of its components.
        scalar: ScalarType,
        /// How many it has.
        components: u32,
    },
    /// A matrix, in SPIR-V's terms. HLSL and Slang call its columns rows.
    #[non_exhaustive]
    Matrix {
        /// The type of its components.
        scalar: ScalarType,
        /// How many columns it has.
        columns: u32,
        /// How many components a column has.
        rows: u32,
        /// In a block, the bytes from one column to the next, or from one row if those are stored.
        stride: Option<u32>,
        /// Whether it is stored row by row.
        is_row_major: bool,
    },
    /// An array.
    #[non_exhaustive]
    Array {
        /// The type of its elements.
        element: Box<DataType>,
        /// A runtime array has none.
        length: Option<Count>,
        /// In a block, the bytes from one element to the next.
        stride: Option<u32>,
    },
    /// A struct or a block.
    #[non_exhaustive]
    Struct {
        /// Its name.
        name: Option<String>,
        /// Its members, as they are declared.
        members: Vec<Member>,
    },
    /// A buffer address.
    #[non_exhaustive]
    Pointer {
        /// What it points to. An untyped pointer has none, and nor has one inside a pointee.
        pointee: Option<Box<DataType>>,
    },
    /// An image, a texel buffer or an input attachment.
    #[non_exhaustive]
    Image {
        /// The type of a texel's components, as the shader sees them.
        scalar: Option<ScalarType>,
        /// Its dimensionality.
        dim: Dim,
        /// Whether it has layers.
        is_arrayed: bool,
        /// Whether it has several samples.
        is_multisampled: bool,
        /// Whether it is for reading and writing without a sampler.
        is_storage: bool,
        /// Whether it is combined with a sampler.
        has_sampler: bool,
        /// The format that the shader states, or `Unknown`.
        format: ImageFormat,
    },
    /// Any other type, by its name, such as `sampler`.
    Other(String),
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: Option<String>,
    /// In a block, the bytes from the start of its struct.
    pub offset: Option<u32>,
    /// Its type.
    pub ty: DataType,
}

/// An array's length or a workgroup's side, which specialization constants may decide.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// Its value while every constant has its default, or 0 if only a driver can compute that.
    pub value: u64,
    /// The `SpecId`s that it depends on.
    pub constants: Vec<u32>,
}

impl Count {
    pub(crate) fn fixed(value: u64) -> Self {
        Self { value, constants: Vec::new() }
    }

    /// Whether they are equal, or the host can make them so.
    pub(crate) fn may_equal(&self, other: &Self) -> bool {
        self.value == other.value || !self.constants.is_empty() || !other.constants.is_empty()
    }
}

impl ScalarType {
    /// Its bits. A Boolean has no size, and gives 0.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 0,
            Self::Int(bits) | Self::Uint(bits) | Self::Float(bits) => bits,
        }
    }

    pub(crate) fn bytes(self) -> u64 {
        (self.bits() / 8).into()
    }
}

impl DataType {
    /// The bytes from its start to its end in a block. A runtime array counts as empty, and the
    /// padding after a struct's last member does not count. `None` if it has no layout.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::Scalar(scalar) => Some(scalar.bytes()),
            Self::Vector { scalar, components } => Some(scalar.bytes() * u64::from(*components)),
            Self::Matrix { columns, rows, stride, is_row_major, .. } => Some(
                u64::from((*stride)?) * u64::from(if *is_row_major { *rows } else { *columns }),
            ),
            Self::Array { length, stride, .. } => {
                length.as_ref().map_or(0, |length| length.value).checked_mul((*stride)?.into())
            }
            Self::Struct { members, .. } => {
                members.iter().try_fold(0, |end, member| Some(member.end()?.max(end)))
            }
            Self::Pointer { .. } => Some(8),
            Self::Image { .. } | Self::Other(_) => None,
        }
    }

    /// Its [`size`](Self::size) without the padding after its last element, row or column. Direct3D's
    /// packing puts the next member there.
    pub(crate) fn extent(&self) -> Option<u64> {
        let padding = match self {
            Self::Matrix { scalar, columns, rows, stride, is_row_major } => {
                let length = if *is_row_major { *columns } else { *rows };
                u64::from((*stride)?).saturating_sub(scalar.bytes() * u64::from(length))
            }
            Self::Array { element, stride, .. } => {
                u64::from((*stride)?).saturating_sub(element.extent()?)
            }
            Self::Struct { members, .. } => {
                let end = |own: &Member| own.ty.extent()?.checked_add(own.offset?.into());
                return members.iter().try_fold(0, |last, own| Some(end(own)?.max(last)));
            }
            _ => 0,
        };
        Some(self.size()?.saturating_sub(padding))
    }

    /// The type without any arrays around it.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array { element, .. } => element.innermost(),
            _ => self,
        }
    }

    /// The members of a struct. Any other type has none.
    pub fn members(&self) -> &[Member] {
        if let Self::Struct { members, .. } = self { members } else { &[] }
    }

    /// The name of a struct, or of the struct in an array.
    pub(crate) fn struct_name(&self) -> Option<&str> {
        if let Self::Struct { name, .. } = self.innermost() { name.as_deref() } else { None }
    }

    /// Whether the two are one type, whatever their names and layouts.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        match (self, other) {
            (
                Self::Matrix { scalar, columns, rows, .. },
                Self::Matrix { scalar: own, columns: own_columns, rows: own_rows, .. },
            ) => (scalar, columns, rows) == (own, own_columns, own_rows),
            (
                Self::Array { element, length, .. },
                Self::Array { element: own, length: own_length, .. },
            ) => {
                let lengths = length.as_ref().zip(own_length.as_ref());
                lengths.map_or(length == own_length, |(a, b)| a.may_equal(b))
                    && element.has_shape_of(own)
            }
            (Self::Struct { members, .. }, Self::Struct { members: own, .. }) => {
                members.len() == own.len()
                    && members.iter().zip(own).all(|(a, b)| a.ty.has_shape_of(&b.ty))
            }
            (Self::Pointer { .. }, Self::Pointer { .. }) => true,
            _ => self == other,
        }
    }

    /// As it displays, but with the types of a struct's members.
    pub(crate) fn spelled_out(&self) -> String {
        const MOST_MEMBERS: usize = 12;
        let members = self.innermost().members();
        let listed = members.iter().take(MOST_MEMBERS).map(|member| member.ty.to_string());
        let more = (members.len() > MOST_MEMBERS).then(|| "…".to_owned());
        match members {
            [] => self.to_string(),
            _ => format!("{self} {{{}}}", listed.chain(more).collect::<Vec<_>>().join(", ")),
        }
    }
}

impl Member {
    pub(crate) fn end(&self) -> Option<u64> {
        self.ty.size()?.checked_add(self.offset?.into())
    }
}

impl fmt::Display for ScalarType {
    /// As Rust writes it: `bool`, `i32`, `u8`, `f16`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int(width) => write!(f, "i{width}"),
            Self::Uint(width) => write!(f, "u{width}"),
            Self::Float(width) => write!(f, "f{width}"),
        }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Vector { scalar, components } => write!(f, "{scalar}x{components}"),
            Self::Matrix { scalar, columns, rows, .. } => write!(f, "{scalar}x{rows}x{columns}"),
            Self::Array { element, length: Some(length), .. } => {
                write!(f, "{element}[{}]", length.value)
            }
            Self::Array { element, length: None, .. } => write!(f, "{element}[]"),
            Self::Struct { name, .. } => f.write_str(name.as_deref().unwrap_or("struct")),
            Self::Pointer { pointee: Some(pointee) } => write!(f, "{pointee}*"),
            Self::Pointer { pointee: None } => f.write_str("void*"),
            Self::Image { scalar, dim, is_arrayed, is_multisampled, has_sampler, .. } => {
                let word = |is_said: bool, word| if is_said { word } else { "" };
                let (sampled, array) = (word(*has_sampler, "sampled "), word(*is_arrayed, "Array"));
                write!(f, "{sampled}image{dim}{}{array}", word(*is_multisampled, "MS"))?;
                scalar.map_or(Ok(()), |scalar| write!(f, "<{scalar}>"))
            }
            Self::Other(name) => f.write_str(name),
        }
    }
}
