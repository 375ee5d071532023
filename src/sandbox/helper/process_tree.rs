//! Finds, measures, kills and reaps all the processes of a run, through /proc and `wait4`.
//!
//! The helper adopts orphans and starts nothing else, so the run is exactly its descendants. Any
//! process can end at any moment, so a file in /proc that cannot be read counts as empty.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;
use std::{fs, mem};

use rustix::process::{self, Pid, Signal};

use super::stack_watch::{self, StackWatch};
use crate::sandbox::Ending;
use crate::sandbox::host::folder_entries;

/// The living processes of one run, and what those that are gone have used.
pub struct ProcessTree {
    /// The run's first process, which also leads its process group.
    leader: Pid,
    /// The processes that the last scan found.
    pub processes: Vec<Process>,
    /// The newest process or thread id at the time of the last [`Self::scan_if_changed`].
    newest_pid: String,
    /// How often the processes have been listed.
    pub scans: u64,
    /// The last CPU time seen of each process. Nothing else is known of the children of a process
    /// that ignores SIGCHLD, since the kernel adds their time to nobody's.
    sampled_cpu: HashMap<Pid, Duration>,
    reaped_cpu: Duration,
    /// The highest resident size, in bytes, that the kernel recorded for any one reaped process.
    reaped_peak_rss: u64,
    /// How the first process ended, once it has been reaped.
    pub ending: Option<Ending>,
    pub stack_watch: Option<StackWatch>,
}

pub struct Process {
    pid: Pid,
    parent: Pid,
    threads: Vec<Pid>,
}

/// What a run is doing at one moment.
#[derive(PartialEq)]
pub enum RunState {
    /// Some thread is on a processor or waiting for one.
    Runnable,
    /// No thread is runnable, and some thread is held by a signal.
    Stopped,
    Sleeping,
}

impl ProcessTree {
    pub fn new(leader: Pid, stack_watch: Option<StackWatch>) -> Self {
        Self {
            leader,
            processes: Vec::new(),
            newest_pid: String::new(),
            scans: 0,
            sampled_cpu: HashMap::new(),
            reaped_cpu: Duration::ZERO,
            reaped_peak_rss: 0,
            ending: None,
            stack_watch,
        }
    }

    /// Lists the living processes and their threads anew.
    pub fn scan(&mut self) {
        let helper = process::getpid();
        let mut unvisited = children(helper, helper);
        // A kernel that was built without the lists of children still shows the first process.
        if self.ending.is_none() && !unvisited.contains(&(helper, self.leader)) {
            unvisited.push((helper, self.leader));
        }

        self.scans += 1;
        self.processes.clear();
        while let Some((parent, pid)) = unvisited.pop() {
            let threads: Vec<_> = folder_entries(format!("/proc/{pid}/task"))
                .filter_map(|task| parse_pid(task.file_name().to_str()?))
                .collect();
            for &thread in &threads {
                unvisited.extend(children(pid, thread));
            }
            self.processes.push(Process { pid, parent, threads });
        }
    }

    /// Scans if a process or a thread may have been started since the last call.
    pub fn scan_if_changed(&mut self) {
        // The last field of this file is the newest process or thread id.
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let newest_pid = load.rsplit(' ').next().unwrap_or_default();
        if newest_pid != self.newest_pid {
            self.newest_pid = newest_pid.to_owned();
            self.reap();
            self.scan();
        }
    }

    pub fn threads(&self) -> impl Iterator<Item = &Pid> {
        self.processes.iter().flat_map(|process| &process.threads)
    }

    /// Reads the CPU clock of each process.
    pub fn sample_cpu(&mut self) {
        for process in &self.processes {
            if let Some(time) = process.cpu_time() {
                let sampled = self.sampled_cpu.entry(process.pid).or_default();
                *sampled = time.max(*sampled);
            }
        }
    }

    /// Returns the run's CPU time. The reaped time and the sampled time can each only fall short,
    /// so the larger counts.
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu.values().sum())
    }

    /// Returns the kernel's record of the peak memory. That record starts at the helper's own peak, so
    /// one that is no higher does not show that the run exceeded `limit`.
    pub fn recorded_peak(&self, limit: u64) -> u64 {
        let pid = process::getpid();
        let helper_peak =
            || Process { pid, parent: pid, threads: vec![pid] }.size_field("status", "\nVmHWM:");
        if self.reaped_peak_rss > limit && Some(self.reaped_peak_rss) <= helper_peak() {
            return limit;
        }
        self.reaped_peak_rss
    }

    /// Whether any sample has found a process other than the first.
    pub fn had_children(&self) -> bool {
        self.sampled_cpu.keys().any(|&pid| pid != self.leader)
    }

    /// Returns the CPU time, at this moment, of the processes that the last scan found.
    pub fn living_cpu(&self) -> Duration {
        self.processes.iter().filter_map(Process::cpu_time).sum()
    }

    /// Returns the bytes in files on `device` that have been deleted but that the run still has open.
    pub fn deleted_file_bytes(&self, device: u64) -> u64 {
        let mut bytes_by_inode = HashMap::new();
        for process in &self.processes {
            for fd in folder_entries(format!("/proc/{}/fd", process.pid)) {
                if let Ok(file) = fd.path().metadata()
                    && file.nlink() == 0
                    && file.dev() == device
                {
                    bytes_by_inode.insert(file.ino(), file.blocks() * 512);
                }
            }
        }
        bytes_by_inode.values().sum()
    }

    pub fn state(&self) -> RunState {
        let mut state = RunState::Sleeping;
        for letter in self.thread_states() {
            match letter {
                'R' => return RunState::Runnable,
                'T' => state = RunState::Stopped,
                _ => {}
            }
        }
        state
    }

    /// Whether every thread has exited or sleeps until something wakes it. A thread that waits for
    /// the disk does not count as asleep.
    pub fn is_asleep(&self) -> bool {
        self.thread_states().all(|letter| matches!(letter, 'S' | 'Z'))
    }

    fn thread_states(&self) -> impl Iterator<Item = char> {
        let stats = self.processes.iter().flat_map(|process| process.thread_files("stat"));
        // The state follows the thread's name, which is in brackets and may itself hold brackets.
        stats.filter_map(|stat| stat.rsplit_once(") ")?.1.chars().next())
    }

    /// Sends a signal to each process that the last scan found.
    pub fn signal_each(&self, signal: Signal) {
        for process in &self.processes {
            let _ = process::kill_process(process.pid, signal);
        }
    }

    /// Reaps the processes that have ended, and returns whether any process is left. It also resumes
    /// the threads that have stopped for the helper as their tracer.
    pub fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: `rusage` is plain data.
            let mut usage = unsafe { mem::zeroed() };
            // SAFETY: `wait4` only writes to the two places given.
            let pid =
                unsafe { libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage) };
            // 0 means that children remain but none has ended, and -1 that there is no child.
            let Some(pid) = Pid::from_raw(pid.max(0)) else { return pid == 0 };
            if libc::WIFSTOPPED(status) {
                match &mut self.stack_watch {
                    Some(watch) if pid == self.leader => watch.handle_stop(pid, status),
                    _ => stack_watch::release(pid, status),
                }
                continue;
            }

            for time in [usage.ru_utime, usage.ru_stime] {
                self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.reaped_peak_rss = self.reaped_peak_rss.max(usage.ru_maxrss as u64 * 1024);
            if pid == self.leader {
                self.ending = Some(if libc::WIFSIGNALED(status) {
                    Ending::Signal(libc::WTERMSIG(status))
                } else {
                    Ending::Exit(libc::WEXITSTATUS(status))
                });
            }
        }
    }

    /// Kills and reaps processes until none is left.
    pub fn kill_all(&mut self) {
        while self.reap() {
            self.scan();
            self.sample_cpu();
            if process::getpid().is_init() {
                // SAFETY: for PID 1 of the cell's own namespace, -1 ("everyone") is exactly the run.
                unsafe { libc::kill(-1, libc::SIGKILL) };
            }
            // The group dies at once, however fast it forks. Some processes may have left it.
            let _ = process::kill_process_group(self.leader, Signal::KILL);
            self.signal_each(Signal::KILL);
            std::thread::sleep(Duration::from_micros(500));
        }
    }
}

impl Process {
    /// Whether the process lives in its parent's memory, as a sanitizer's leak check does.
    pub fn borrows_memory(&self) -> bool {
        const KCMP_VM: libc::c_int = 1;
        let [pid, parent] = [self.pid, self.parent].map(Pid::as_raw_pid);
        // Main threads that have exited compare as equal, whatever their other threads hold.
        // SAFETY: the call only compares two processes.
        self.threads.len() == 1
            && unsafe { libc::syscall(libc::SYS_kcmp, pid, parent, KCMP_VM, 0_usize, 0_usize) == 0 }
    }

    /// Returns the resident set size in bytes, which counts shared pages in full.
    pub fn rss(&self) -> u64 {
        // A main thread that has exited shows no memory, so the first thread that shows some
        // counts.
        let mut pages = self.thread_files("statm").filter_map(|statm| nth_number(&statm, 1));
        pages.find(|&pages| pages > 0).unwrap_or(0) * rustix::param::page_size() as u64
    }

    /// Returns the proportional set size in bytes, which divides each page among the processes that
    /// share it. It is far slower to read than [`Self::rss`].
    pub fn pss(&self) -> u64 {
        self.size_field("smaps_rollup", "\nPss:").unwrap_or_else(|| self.rss())
    }

    /// Returns the resident bytes that map files which live in memory, such as those of a tmpfs.
    pub fn shared_memory_rss(&self) -> Option<u64> {
        self.size_field("status", "\nRssShmem:")
    }

    /// Returns, in bytes, the number of KiB that follows `label` in a thread's file.
    fn size_field(&self, file_name: &str, label: &str) -> Option<u64> {
        self.thread_files(file_name)
            .find_map(|text| Some(nth_number(text.split_once(label)?.1, 0)? * 1024))
    }

    /// Reads the file of this name for one thread after another, as far as the caller iterates.
    fn thread_files(&self, name: &str) -> impl Iterator<Item = String> {
        let read = move |thread| fs::read(format!("/proc/{}/task/{thread}/{name}", self.pid));
        // A thread's name is cut at 15 bytes, even in the middle of a character.
        self.threads.iter().flat_map(read).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Returns the CPU time of the process's own threads, dead or alive.
    fn cpu_time(&self) -> Option<Duration> {
        let mut clock = 0;
        // SAFETY: `timespec` is plain data, and both calls only write to the places given.
        unsafe {
            let mut time = mem::zeroed();
            let is_known = libc::clock_getcpuclockid(self.pid.as_raw_pid(), &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0;
            is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        }
    }
}

/// Returns the processes whose parent is this thread of the process `pid`, each after `pid`.
fn children(pid: Pid, thread: Pid) -> Vec<(Pid, Pid)> {
    let list = fs::read_to_string(format!("/proc/{pid}/task/{thread}/children"));
    let list = list.unwrap_or_default();
    list.split_whitespace().filter_map(parse_pid).map(|child| (pid, child)).collect()
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

fn nth_number(text: &str, index: usize) -> Option<u64> {
    text.split_whitespace().nth(index)?.parse().ok()
}
