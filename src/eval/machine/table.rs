//! The machine's one kind of table: rows of words of one width, each with a word that it leads to.

use hashbrown::HashTable;

use super::word::Word;

pub(super) struct Table {
    /// Of a key.
    width: usize,
    /// Each key and then its value, end to end.
    words: Vec<Word>,
    /// The hash and number of each row. Growing the table then reads no row.
    index: HashTable<(u32, u32)>,
}

#[inline(always)]
fn hash(key: &[Word]) -> u32 {
    // Every edge hashes a few words, so each gets just one product, whose high half depends on all of it.
    let mixed = |hash: u64, word: &Word| (hash.rotate_left(26) ^ word.bits()).wrapping_mul(0xf135_7aea_2e62_a9c5);
    (key.iter().fold(0, mixed) >> 32) as u32
}

/// The index reads both ends of a hash.
#[inline(always)]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Table {
    pub fn new(width: usize) -> Self {
        Self { width, words: Vec::new(), index: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.index.clear();
    }

    #[inline(always)]
    pub fn key(&self, row: u32) -> &[Word] {
        &self.words[row as usize * (self.width + 1)..][..self.width]
    }

    #[inline(always)]
    pub fn value(&self, row: u32) -> Word {
        self.words[row as usize * (self.width + 1) + self.width]
    }

    #[inline(always)]
    pub fn row(&self, key: &[Word]) -> Option<u32> {
        let hash = hash(key);
        let same = |&(other, row): &(u32, u32)| other == hash && self.key(row).iter().zip(key).all(|(a, b)| a == b);
        self.index.find(widened(hash), same).map(|(_, row)| *row)
    }

    #[inline(always)]
    pub fn get(&self, key: &[Word]) -> Option<Word> {
        self.row(key).map(|row| self.value(row))
    }

    /// For a key that is not there. It gives the new row.
    pub fn insert(&mut self, key: &[Word], value: Word) -> u32 {
        debug_assert_eq!(key.len(), self.width);
        let (hash, row) = (hash(key), self.len() as u32);
        self.index.insert_unique(widened(hash), (hash, row), |(hash, _)| widened(*hash));
        self.words.extend_from_slice(key);
        self.words.push(value);
        row
    }
}
