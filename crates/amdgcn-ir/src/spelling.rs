//! Suggestions for misspelt names.

/// Asks about the name that is nearest to `word`, if one is near.
pub fn did_you_mean<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const LONGEST_NAME: usize = 100;
    let word = Some(word).filter(|word| word.len() <= LONGEST_NAME)?.to_lowercase();
    // Among equally near names, the one that starts alike is the likelier.
    let rank = |name: &str| {
        let shared = name.bytes().zip(word.bytes()).take_while(|(a, b)| a == b).count();
        (strsim::damerau_levenshtein(&word, name), std::cmp::Reverse(shared))
    };
    let nearest = names.into_iter().min_by_key(|name| rank(name))?;
    let is_near = rank(nearest).0 <= nearest.len().div_ceil(3) || word.len() > 2 && nearest.contains(&word);
    is_near.then(|| format!("did you mean `{nearest}`?"))
}
