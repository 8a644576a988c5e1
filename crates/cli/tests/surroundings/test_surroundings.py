"""A job among terminals, locks, limits, odd file systems and Slurm. Needs Linux and a C compiler; PEGSOL names the binary."""

import fcntl
import functools
import json
import os
import pty
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

PEGSOL = os.path.abspath(os.environ["PEGSOL"])
SCRIPTS = Path(__file__).resolve().parents[4] / "scripts"

# Makes every lock, and the syncing of every folder, fail with the error FAULT.
BARE_FILE_SYSTEM = """
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
static int fail(void) { errno = FAULT; return -1; }
int flock(int file, int how) { return fail(); }
int fsync(int file) { struct stat s; fstat(file, &s); return S_ISDIR(s.st_mode) ? fail() : syscall(SYS_fsync, file); }
int locking(int file, int what, void *with) __asm__("fcntl");
int locking(int file, int what, void *with) {
    return what == F_OFD_SETLK || what == F_OFD_SETLKW ? fail() : syscall(SYS_fcntl, file, what, with);
}
"""

# Makes every lock succeed, as those of another machine do on NFS with `nolock`.
IDLE_LOCKS = """
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
int flock(int file, int how) { return 0; }
int locking(int file, int what, void *with) __asm__("fcntl");
int locking(int file, int what, void *with) {
    return what == F_OFD_SETLK || what == F_OFD_SETLKW ? 0 : syscall(SYS_fcntl, file, what, with);
}
"""

# Lets only MOST threads run beside the first. `ulimit -u` does that, but not to root.
FEW_THREADS = """
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
int pthread_create(void *thread, void *attributes, void *run, void *with) {
    DIR *tasks = opendir("/proc/self/task");
    int others = -3;
    while (readdir(tasks)) others++;
    closedir(tasks);
    int (*create)(void *, void *, void *, void *) = dlsym(RTLD_NEXT, "pthread_create");
    return others < MOST ? create(thread, attributes, run, with) : EAGAIN;
}
"""


def setUpModule():
    """The runs must not inherit signals that are ignored because the tests are under nohup, or in the background."""
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)


class Surroundings(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "out"
        self.job = [PEGSOL, "analyze", "triangle15", "--measure", "reachable", "--out", str(self.out)]

    def waiting_job(self, lock=fcntl.lockf, prefix=(), **options):
        """A run that has done all it can, and waits for a lock that this process holds."""
        (self.out / "job/locks").mkdir(parents=True, exist_ok=True)
        self.lock = self.enterContext((self.out / "job/locks/a1-census").open("w"))
        lock(self.lock, fcntl.LOCK_EX)
        command = [*prefix, *self.job]
        run = self.enterContext(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options))
        self.addCleanup(run.kill)
        self.assertIn(b"waiting for another process", run.stderr.readline())
        return run

    def is_complete(self):
        return json.loads((self.out / "analysis.json").read_text())["complete"]

    def test_both_kinds_of_lock_keep_a_run_out(self):
        for lock in (fcntl.lockf, fcntl.flock):
            self.out = self.job[-1] = self.folder / lock.__name__
            run = self.waiting_job(lock)
            for probe in (fcntl.lockf, fcntl.flock):
                with (self.out / "job/locks/folder").open("r+") as presence, self.assertRaises(BlockingIOError):
                    probe(presence, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self.lock.close()
            self.assertEqual((run.wait(), self.is_complete()), (0, True))

    def test_a_signal_from_a_program_saves_and_exits_130(self):
        for sent in (signal.SIGHUP, signal.SIGUSR1, signal.SIGINT, signal.SIGTERM):
            self.out = self.job[-1] = self.folder / sent.name
            run = self.waiting_job()
            run.send_signal(sent)
            self.assertEqual((run.wait(), self.is_complete()), (130, False))

    def test_ctrl_c_saves_and_then_dies_of_the_signal(self):
        keyboard, terminal = pty.openpty()
        run = self.waiting_job(prefix=["setsid", "--ctty"], stdin=terminal)
        os.write(keyboard, b"\x03")
        self.assertEqual((run.wait(), self.is_complete()), (-signal.SIGINT, False))

    def test_nohup_still_ignores_a_hang_up(self):
        run = self.waiting_job(prefix=["nohup"], stdin=subprocess.DEVNULL)
        run.send_signal(signal.SIGHUP)
        self.lock.close()
        self.assertEqual((run.wait(), self.is_complete()), (0, True))

    def test_an_ignored_interrupt_stays_ignored(self):
        run = self.waiting_job(prefix=["sh", "-c", 'trap "" INT && exec "$@"', "sh"])
        run.send_signal(signal.SIGINT)
        self.lock.close()
        self.assertEqual((run.wait(), self.is_complete()), (0, True))

    def preloading(self, source, *flags):
        """An environment in which this C overrides the system's library."""
        library = Path(tempfile.mkdtemp(dir=self.folder)) / "preload.so"
        build = ["cc", "-shared", "-fPIC", "-w", *flags, "-o", library, "-x", "c", "-"]
        subprocess.run(build, input=source, text=True, check=True)
        return os.environ | {"LD_PRELOAD": str(library)}

    def test_a_limit_on_processes_means_fewer_threads_or_a_clear_error(self):
        pack = self.folder / "pack.txt"
        pack.write_text("oo.\n#.#\n\n" * 20)
        subprocess.run(self.job, capture_output=True, check=True)
        commands = [["analyze", "english"], ["solve", pack], ["survey", "4x4", "triangle:5"], ["report", self.out]]
        for most in (0, 1, 2, 3, 5, 8):
            environment = self.preloading(FEW_THREADS, f"-DMOST={most}")
            for command in commands:
                line = [PEGSOL, *command, "--threads", "16"]
                run = subprocess.run(line, env=environment, capture_output=True, text=True, check=False)
                if run.returncode != 0:
                    self.assertLess(most, 5, run.stderr)
                    self.assertEqual(run.returncode, 2, run.stderr)
                    self.assertIn("raise the limit on processes", run.stderr)

    def test_runs_whose_locks_guard_nothing_leave_each_others_work_alone(self):
        environment = self.preloading(IDLE_LOCKS)
        census = [PEGSOL, "analyze", "english", "--start", "d4", "--measure", "reachable,solutions", "--out", self.out]
        census += ["--save-every", "1ms", "--threads", "1", "--format", "json"]
        start = functools.partial(
            subprocess.Popen, census, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
        first = self.enterContext(start())
        self.addCleanup(first.kill)
        while not any(self.out.glob("job/scratch/*/*/checkpoint")):
            self.assertIsNone(first.poll())
        first.send_signal(signal.SIGSTOP)
        os.waitpid(first.pid, os.WUNTRACED)
        files = sorted(self.out.glob("job/scratch/*/**/*"))
        second = start().communicate()
        self.assertEqual(sorted(self.out.glob("job/scratch/*/**/*")), files)
        first.send_signal(signal.SIGCONT)
        for analysis, notices in (second, first.communicate()):
            self.assertEqual(json.loads(analysis)["starts"][0]["reachable"], "187636299")
            self.assertIn(b"does not support locks", notices)
            self.assertNotIn(b"damaged", notices)

    def test_a_killed_export_leaves_nothing(self):
        self.out.mkdir()
        export = [PEGSOL, "export", "english", "--set", "reachable", "--output", self.out / "all.npy"]
        with subprocess.Popen(export, stderr=subprocess.PIPE) as run:
            self.assertIn(b"reachable positions", run.stderr.readline())
            while not any(str(self.out) in os.path.realpath(file) for file in Path(f"/proc/{run.pid}/fd").iterdir()):
                self.assertIsNone(run.poll())
            run.kill()
        self.assertEqual(list(self.out.iterdir()), [])

    def test_a_file_system_without_locks_or_folder_syncs(self):
        for fault in ("ENOSYS", "EINVAL"):
            environment = self.preloading(BARE_FILE_SYSTEM, f"-DFAULT={fault}")
            run = subprocess.run(self.job, env=environment, capture_output=True, text=True, check=True)
            self.assertIn("does not support locks", run.stderr)
            self.assertIn("cannot sync a folder", run.stderr)
            self.assertTrue(self.is_complete())
            for command in (
                "export triangle15 --set winning --output positions.txt",
                "survey 4x4 --out survey",
                "report survey --output survey.csv",
                "merge out --output merged.json",
                "solve triangle21 --out solved",
            ):
                line = [PEGSOL, *command.split()]
                subprocess.run(line, env=environment, cwd=self.folder, capture_output=True, check=True)
                self.assertTrue((self.folder / line[-1]).exists())

    def under(self, limit, arguments):
        command = ["sh", "-c", f'ulimit {limit} && exec "$0" {arguments} --threads 2 --format json', PEGSOL]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def test_64_descriptors_do_for_any_number_of_pairs(self):
        self.assertTrue(self.under("-n 64", f"analyze triangle45 --out {self.out}")["complete"])

    def test_64_descriptors_do_for_any_number_of_checkpoints(self):
        census = "analyze english --start d4 --measure reachable,winning,solutions --save-every 1ms"
        self.assertEqual(self.under("-n 64", f"{census} --out {self.out}")["starts"][0]["reachable"], "187636299")

    def test_a_census_keeps_within_the_address_space(self):
        census = "analyze english --start d4 --measure reachable,winning,solutions"
        self.assertLess(self.under("-v 120000", f"{census} --dry-run")["memory_limit_bytes"], 120_000 * 1024)
        self.assertEqual(self.under("-v 120000", census)["starts"][0]["reachable"], "187636299")

    def test_a_limit_too_small_for_the_results_names_one_that_is_not(self):
        job = [PEGSOL, "analyze", "triangle120", "--out", self.out, "--dry-run", "--memory"]
        refusal = subprocess.run([*job, "24MiB"], capture_output=True, text=True, check=False)
        self.assertEqual(refusal.returncode, 2)
        subprocess.run([*job, re.search(r"at least (\w+)", refusal.stderr)[1]], capture_output=True, check=True)

    def test_a_slurm_task_is_not_given_the_submitters_allocation(self):
        sbatch = self.folder / "sbatch"
        sbatch.write_text(
            "#!/bin/bash\nwhile [[ $1 == -* ]]; do shift; done\n"
            'SLURM_JOB_ID=1 SLURM_ARRAY_TASK_ID=1 SLURM_CPUS_ON_NODE=2 SLURM_MEM_PER_CPU=1024 "$@" >&2\necho 1\n'
        )
        sbatch.chmod(0o755)
        outer = {"SLURM_MEM_PER_NODE": "512", "SLURM_CPUS_PER_TASK": "1", "PATH": f"{self.folder}:{os.environ['PATH']}"}
        submit = [SCRIPTS / "slurm-submit.sh", "--out", self.out, "--pegsol", "/bin/echo", "--", "english"]
        run = subprocess.run(submit, env=os.environ | outer, capture_output=True, text=True, check=True)
        self.assertEqual(run.stderr.count("--threads 2 --memory 1843MiB"), 2, run.stderr)


if __name__ == "__main__":
    unittest.main()
