//! What a task is made of. Each part keeps its fields to itself, and knows nothing of the task around it.

pub mod agent;
pub mod call;
pub mod causes;
pub mod goal;
pub mod hold;
pub mod inbox_copy;
pub mod jobs;
pub mod leftovers;
pub mod limits;
pub mod mailbox;
pub mod marks;
pub mod parked;
pub mod pause;
pub mod repetition;
pub mod retries;
pub mod signals;
pub mod storage;
pub mod task;
pub mod trace;
pub mod tree;
pub mod turn;
