//! Writes runs of words as whole pieces of one size, without copying them together.

use std::{
    collections::VecDeque,
    io::{self, ErrorKind, IoSlice, Write},
    mem::take,
};

/// Linux takes a third less time to write whole pieces of this size.
pub(super) const PIECE_WORDS: usize = 1 << 16;
const PIECE_BYTES: usize = 4 * PIECE_WORDS;

pub(super) struct Pieces<'a> {
    out: &'a mut dyn Write,
    /// Little-endian.
    runs: VecDeque<Vec<u32>>,
    /// The bytes of the first run that are written already.
    written: usize,
    /// The bytes of all runs that are not.
    waiting: usize,
}

impl<'a> Pieces<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, runs: VecDeque::new(), written: 0, waiting: 0 }
    }

    pub fn add(&mut self, mut run: Vec<u32>) -> io::Result<()> {
        run.iter_mut().for_each(|word| *word = word.to_le());
        self.waiting += 4 * run.len();
        self.runs.extend((!run.is_empty()).then_some(run));
        self.write_all_but(self.waiting % PIECE_BYTES)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write_all_but(0)
    }

    fn write_all_but(&mut self, kept: usize) -> io::Result<()> {
        while self.waiting > kept {
            let (mut skipped, mut wanted) = (self.written, self.waiting - kept);
            let slices = self.runs.iter().map(|run| {
                let bytes: &[u8] = &bytemuck::cast_slice(run)[take(&mut skipped)..];
                let bytes = &bytes[..bytes.len().min(wanted)];
                wanted -= bytes.len();
                IoSlice::new(bytes)
            });
            let count = match self.out.write_vectored(&slices.collect::<Vec<IoSlice<'_>>>()) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Err(error) if error.kind() == ErrorKind::Interrupted => 0,
                result => result?,
            };
            (self.written, self.waiting) = (self.written + count, self.waiting - count);
            while let Some(run) = self.runs.pop_front_if(|run| 4 * run.len() <= self.written) {
                self.written -= 4 * run.len();
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes at most so many bytes at a time, and is interrupted before each.
    struct Slow {
        most: usize,
        bytes: Vec<u8>,
        ends: Vec<usize>,
        is_ready: bool,
    }

    impl Write for Slow {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.write_vectored(&[IoSlice::new(bytes)])
        }

        fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
            self.is_ready = !self.is_ready;
            if self.is_ready {
                return Err(ErrorKind::Interrupted.into());
            }
            let start = self.bytes.len();
            self.bytes.extend(slices.iter().flat_map(|slice| slice.iter()).take(self.most));
            self.ends.push(self.bytes.len());
            Ok(self.bytes.len() - start)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    fn write_numbers(most: usize) -> io::Result<Slow> {
        let mut out = Slow { most, bytes: Vec::new(), ends: Vec::new(), is_ready: false };
        let mut pieces = Pieces::new(&mut out);
        for run in [0..5, 5..5, 5..70_000, 70_000..70_001, 70_001..200_000, 200_000..200_003] {
            pieces.add(run.collect())?;
        }
        pieces.finish().map(|()| out)
    }

    #[test]
    fn each_word_is_written_once_however_little_a_call_takes() {
        let expected: Vec<u8> = (0..200_003_u32).flat_map(u32::to_le_bytes).collect();
        for most in [7, 20, 100_001, usize::MAX] {
            assert!(write_numbers(most).unwrap().bytes == expected, "{most} at a time");
        }
    }

    #[test]
    fn only_the_last_write_ends_inside_a_piece() {
        let ends = write_numbers(usize::MAX).unwrap().ends;
        assert_eq!(ends, [PIECE_BYTES, 3 * PIECE_BYTES, 800_012]);
    }

    #[test]
    fn an_output_that_takes_nothing_is_an_error() {
        assert_eq!(write_numbers(0).err().unwrap().kind(), ErrorKind::WriteZero);
    }
}
