/// The dot product of two quantised vectors. Ranking takes one for every passage of the library, so it lives in this
/// crate, which is optimised in every profile.
pub fn dot(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(a, b)| i32::from(i16::from(*a) * i16::from(*b))).sum()
}
