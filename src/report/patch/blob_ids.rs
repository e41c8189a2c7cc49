//! The names that git gives to the two versions of a file, for the `index` line of a patch.

use sha1::Digest;

/// SHA-1 and SHA-256 both work on blocks of this many bytes.
const BLOCK: usize = 64;

/// The first twelve hexadecimal digits of each blob id.
///
/// Each step of a hash waits for the one before it, which leaves the processor half idle. So the
/// two hashes are interleaved, and together take little longer than one.
pub fn short_ids<Hash: Digest>(texts: [&[u8]; 2]) -> [u64; 2] {
    let mut sides = texts.map(|text| {
        let header = format!("blob {}\0", text.len());
        // With the first block filled, the rest is hashed where it lies and is not copied.
        let (head, rest) = text.split_at(text.len().min(BLOCK - header.len()));
        (Hash::new().chain_update(header).chain_update(head), rest)
    });
    let [(old_hash, old), (new_hash, new)] = &mut sides;
    while let Some((old_turn, old_rest)) = old.split_first_chunk::<{ 2 * BLOCK }>()
        && let Some((new_turn, new_rest)) = new.split_first_chunk::<{ 2 * BLOCK }>()
    {
        old_hash.update(old_turn);
        new_hash.update(new_turn);
        (*old, *new) = (old_rest, new_rest);
    }
    sides.map(|(hash, rest)| {
        let digest = hash.chain_update(rest).finalize();
        digest[..6].iter().fold(0, |id, &byte| id << 8 | u64::from(byte))
    })
}
