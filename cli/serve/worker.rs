//! A thread that owns something slow, and does jobs on it one at a time while requests wait.

use std::sync::{Arc, mpsc};

use tokio::sync::oneshot;

use super::error::ApiError;

type Job<T> = Box<dyn FnOnce(&mut T) + Send>;

/// Its thread ends when the last clone is dropped and the jobs are done.
pub struct Worker<T> {
    jobs: mpsc::SyncSender<Job<T>>,
    /// Every clone and every job holds one.
    users: Arc<()>,
    room: usize,
}

impl<T: Send + 'static> Worker<T> {
    /// `room` is how many jobs may wait.
    pub fn spawn(mut owned: T, room: usize) -> Result<Self, ApiError> {
        let (jobs, inbox) = mpsc::sync_channel::<Job<T>>(room);
        let work = move || inbox.into_iter().for_each(|job| job(&mut owned));
        std::thread::Builder::new()
            .spawn(work)
            .map_err(|_| ApiError::busy("it can start no more threads"))?;
        Ok(Self { jobs, users: Arc::default(), room })
    }

    /// The job is done even if nobody waits for it to the end.
    pub async fn ask<R: Send + 'static>(
        &self,
        job: impl FnOnce(&mut T) -> Result<R, ApiError> + Send + 'static,
    ) -> Result<R, ApiError> {
        let ((reply, answer), user) = (oneshot::channel(), self.users.clone());
        let job = move |owned: &mut T| {
            let _unheard = reply.send(job(owned));
            drop(user);
        };
        let is_full = |_| ApiError::busy(&format!("{} requests are already waiting", self.room));
        self.jobs.try_send(Box::new(job)).map_err(is_full)?;
        answer.await.map_err(|_| ApiError::busy("this request was dropped"))?
    }

    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.users) == 1
    }
}

impl<T> Clone for Worker<T> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone(), users: self.users.clone(), room: self.room }
    }
}
