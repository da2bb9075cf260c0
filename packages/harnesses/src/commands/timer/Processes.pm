# What Linux tells of the processes that descend from this one, and how to stop them. Signals need no privilege and no
# cgroup, so they work alike in every engine and in none.
package Processes;
use strict;

my $SIGSTOP = 19;
# SIGCHLD, in a mask of signals.
my $IGNORES_CHILD = 1 << 16;
# Keys of the auxiliary vector.
my ($PAGE_SIZE, $VDSO_ADDRESS) = (6, 33);
my $VDSO_BYTES = 8192;
my $MOST_SCANS = 1000;

sub text_of {
  open(my $file, '<:unix', $_[0]) or return '';
  my $text = '';
  1 while sysread($file, $text, 4096, length($text));
  return $text;
}

sub auxiliary { return { unpack('Q*', text_of("/proc/$_[0]/auxv")) } }
my $page_bytes = auxiliary($$)->{$PAGE_SIZE};

sub can_be_listed { return -e "/proc/$$/task/$$/children" && text_of("/proc/$$/schedstat") ne '' }

sub children { return split(' ', text_of("/proc/$_[0]/task/$_[1]/children")) }

# Every thread, a parent's before its children's. This process adopts orphans, so none gets away by leaving its group.
sub threads {
  my @pids = children($$, $$);
  my @threads;
  while (my $pid = shift(@pids)) {
    opendir(my $tasks, "/proc/$pid/task") or next;
    for my $id (grep { /^\d/ } readdir($tasks)) {
      my ($state, $pages, $ignored) = (split(' ', text_of("/proc/$pid/task/$id/stat") =~ s/.*\) //sr))[0, 21, 30];
      next unless $state;
      my @children = children($pid, $id);
      push(@pids, @children);
      push(@threads, {
        pid   => $pid,
        id    => $id,
        state => $state,
        bytes => $id == $pid ? $pages * $page_bytes : 0,
        # The kernel then adds their CPU time to nobody's.
        disowns => @children && $ignored & $IGNORES_CHILD ? 1 : 0,
      });
    }
  }
  return @threads;
}

sub pids {
  my %seen;
  return grep { !$seen{$_}++ } map { $_->{pid} } @_;
}

# Parents first. A running thread gets a signal of its own, or it would run on until a sleeping one has been given a core.
sub stop {
  my ($tgkill, @threads) = @_;
  for my $pid (pids(@threads)) {
    syscall($tgkill, 0 + $pid, 0 + $_->{id}, $SIGSTOP) for grep { $_->{pid} == $pid && $_->{state} eq 'R' } @threads;
    kill('STOP', $pid);
  }
  return;
}

# Waits until they have stopped, with any that were started meanwhile. Returns nothing if one never does.
sub settle {
  my ($tgkill) = @_;
  for my $scan (1 .. $MOST_SCANS) {
    select(undef, undef, undef, 0.0002 * $scan**0.5); ## no critic (ProhibitSleepViaSelect) Time::HiRes is not in perl-base.
    my @threads = threads();
    my @late = grep { $_->{state} !~ /[TtZX]/ } @threads;
    stop($tgkill, @late);
    # One that waits for the disk, or for a child of vfork, stops only once that is over.
    return \@threads unless grep { $_->{state} ne 'D' } @late;
  }
  return;
}

# Children first, so that no parent finds one stopped.
sub resume { return kill('CONT', reverse(pids(@_))) }

# The nanoseconds for which it has run, and has waited for a core.
sub accounts { return (split(' ', text_of("/proc/$_[0]{pid}/task/$_[0]{id}/schedstat")))[0, 1] }

# The nanoseconds for which a virtual machine's host has held its cores. They are in no thread's accounts.
sub stolen {
  open(my $file, '<', '/proc/stat') or return 0;
  return 1e7 * (split(' ', <$file>))[8];
}

# Whether a thread was stopped in the vDSO, which is where the clock is read.
sub reads_clock {
  my ($thread) = @_;
  my ($counter) = text_of("/proc/$thread->{pid}/task/$thread->{id}/syscall") =~ /0x(\w+)$/ or return 0;
  my $offset = hex($counter) - (auxiliary($thread->{pid})->{$VDSO_ADDRESS} or return 0);
  return $offset >= 0 && $offset < $VDSO_BYTES;
}

1;
