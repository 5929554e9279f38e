//! Keyboards without Latin letters. A terminal sends the letter and not the key, so the key is worked out.

/// Each layout's letters, and under them those that the same keys have on a QWERTY keyboard.
const LAYOUTS: [[&str; 2]; 3] = [
    // Russian.
    ["йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm"],
    // Where Ukrainian and Belarusian differ from it.
    ["іў", "so"],
    // Greek, which has no letter on `q`.
    ["ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"],
];

fn pairs() -> impl Iterator<Item = (char, char)> {
    LAYOUTS.into_iter().flat_map(|[letters, latin]| letters.chars().zip(latin.chars()))
}

/// The Latin letter on the key that gives this small letter.
pub fn latin(letter: char) -> Option<char> {
    pairs().find(|&(own, _)| own == letter).map(|(_, latin)| latin)
}

/// The small letters of other layouts on the key of this Latin one.
pub fn others(letter: char) -> impl Iterator<Item = char> {
    pairs().filter(move |&(_, latin)| latin == letter).map(|(own, _)| own)
}
