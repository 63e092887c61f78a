//! A thread that owns something slow, and does jobs on it one at a time while requests wait.

use std::sync::{Arc, mpsc};

use tokio::sync::oneshot;

use super::error::ApiError;

const MAX_WAITING_JOBS: usize = 32;

type Job<T> = Box<dyn FnOnce(&mut T) + Send>;

/// Its thread ends when the last clone is dropped and the jobs are done.
pub struct Worker<T> {
    jobs: mpsc::SyncSender<Job<T>>,
    /// Every clone and every job holds one.
    users: Arc<()>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn spawn(mut owned: T) -> Result<Self, ApiError> {
        let (jobs, inbox) = mpsc::sync_channel::<Job<T>>(MAX_WAITING_JOBS);
        let work = move || inbox.into_iter().for_each(|job| job(&mut owned));
        std::thread::Builder::new().spawn(work).map_err(|_| ApiError::busy())?;
        Ok(Self { jobs, users: Arc::default() })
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
        self.jobs.try_send(Box::new(job)).map_err(|_| ApiError::busy())?;
        answer.await.map_err(|_| ApiError::busy())?
    }

    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.users) == 1
    }
}

impl<T> Clone for Worker<T> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone(), users: self.users.clone() }
    }
}
