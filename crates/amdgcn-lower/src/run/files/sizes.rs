//! Sizes on a command line.

use amdgcn_driver::error;

use crate::Error;

/// Reads one to three positive sizes, such as `64,64` or `1920x1080`.
pub fn parse_sizes(text: &str, separator: char) -> Result<Vec<u32>, Error> {
    let sizes = text.split(separator).map(|word| word.trim().parse().ok().filter(|&size| size > 0));
    sizes.collect::<Option<Vec<u32>>>().filter(|sizes| sizes.len() <= 3).ok_or_else(|| {
        let cause = format!("`{}` is not one to three sizes from 1 to {}", text.escape_debug(), u32::MAX);
        error(cause, format!("write them as in 640{separator}480")).into()
    })
}
