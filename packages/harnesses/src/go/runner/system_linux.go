package testing

import (
	"math/bits"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"
)

// perfbotRead hides the wait from a runtime that has one processor. Its monitor thread would otherwise wake every 20 µs
// in the next slice, on the benchmark's core. With more processors the collector must be able to stop this goroutine.
func perfbotRead(descriptor int, buffer []byte) (int, error) {
	if runtime.GOMAXPROCS(0) > 1 {
		return syscall.Read(descriptor, buffer)
	}
	size, _, errno := syscall.RawSyscall(syscall.SYS_READ, uintptr(descriptor), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
	if errno != 0 {
		return 0, errno
	}
	return int(size), nil
}

func perfbotThread() int { return syscall.Gettid() }

func perfbotClock(id int) int64 {
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(id), uintptr(unsafe.Pointer(&now)), 0)
	return now.Nano()
}

func perfbotProcessNs() int64 {
	const processClock = 2
	return perfbotClock(processClock)
}

// perfbotThreadNs makes the clock's id as pthread_getcpuclockid does.
func perfbotThreadNs(thread int) int64 { return perfbotClock(^thread<<3 | 6) }

func perfbotAllowedCores() (count int) {
	var mask [128]uint64
	_, _, errno := syscall.RawSyscall(syscall.SYS_SCHED_GETAFFINITY, 0, unsafe.Sizeof(mask), uintptr(unsafe.Pointer(&mask)))
	if errno != 0 {
		return runtime.NumCPU()
	}
	for _, word := range mask {
		count += bits.OnesCount64(word)
	}
	return count
}

func perfbotHasChildren() bool {
	var info [16]uint64
	const options = syscall.WEXITED | syscall.WNOHANG | syscall.WNOWAIT
	_, _, errno := syscall.RawSyscall6(syscall.SYS_WAITID, 0, 0, uintptr(unsafe.Pointer(&info)), options, 0, 0)
	return errno == 0
}

// perfbotThreads keeps the schedstat file of each thread open.
type perfbotThreads struct {
	created int
	files   []perfbotSchedstat
}

type perfbotSchedstat struct {
	thread, descriptor int
	waitNs             int64
}

func (t *perfbotThreads) areKnown() bool { return len(t.files) > 0 }

// update allocates, and so is called only between slices.
func (t *perfbotThreads) update() {
	const most = 256
	created, _ := runtime.ThreadCreateProfile(nil)
	if created == t.created {
		return
	}
	for _, file := range t.files {
		syscall.Close(file.descriptor)
	}
	t.created, t.files = created, nil
	folder, err := os.Open("/proc/self/task")
	if err != nil {
		return
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(most)
	for index, name := range names {
		// The second is the runtime's monitor. Nothing waits for it, and its waits would be taken out of a benchmark's sleep.
		if index == 1 {
			continue
		}
		thread, _ := strconv.Atoi(name)
		if descriptor, err := syscall.Open("/proc/self/task/"+name+"/schedstat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
			t.files = append(t.files, perfbotSchedstat{thread: thread, descriptor: descriptor})
		}
	}
}

// readCounters reads all but the clocks.
func (t *perfbotThreads) readCounters(calling int, reading *perfbotReading) {
	reading.wait, reading.othersWait = 0, 0
	for i := range t.files {
		file := &t.files[i]
		if file.read(); file.thread == calling {
			reading.wait = file.waitNs
		} else {
			reading.othersWait += file.waitNs
		}
	}
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage)
	reading.childFaults = int64(usage.Minflt)
	// The runtime's monitor sleeps all the time, so the process's count would say nothing.
	syscall.Getrusage(syscall.RUSAGE_THREAD, &usage)
	reading.sleeps = int64(usage.Nvcsw)
}

// read leaves the last figure of a thread that has ended.
func (s *perfbotSchedstat) read() {
	var text [96]byte
	size, _ := syscall.Pread(s.descriptor, text[:], 0)
	if size <= 0 {
		return
	}
	field := 0
	s.waitNs = 0
	for _, character := range text[:size] {
		if character == ' ' {
			field++
		} else if field == 1 {
			s.waitNs = 10*s.waitNs + int64(character-'0')
		}
	}
}
