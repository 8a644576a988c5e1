//! Processes that share each census, on one machine or on many.

/// How the processes of one run reach each other, as MPI's ranks do.
///
/// Rank 0 runs the job, with these in its [`Control`](super::Control). The others call
/// [`serve_censuses`](crate::serve_censuses). Only one thread calls at a time, and a call that cannot succeed ends the process.
pub trait Ranks: Send + Sync {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// How many there are.
    fn count(&self) -> usize;

    /// Every rank's `message`, in the order of the ranks, once all have called this.
    fn all_gather(&self, message: &[u8]) -> Vec<Vec<u8>>;

    /// Sends bytes to some ranks while it fills buffers from some. What one rank sends another arrives in order.
    fn transfer(&self, sends: &[(usize, &[u8])], receives: &mut [(usize, &mut [u8])]);

    /// For rank 0 to call last: it lets the others return.
    fn dismiss(&self) {
        self.all_gather(&[]);
    }
}
