# Starts commands, reads the kernel's accounts of all that descends from them, and ends it.
package Processes;
use strict;
use List::Util qw(sum0);
use POSIX qw(WNOHANG);
use System;

my $GRACE_NS = 500e6;
my $TICK_NS  = 1e9 / POSIX::sysconf(POSIX::_SC_CLK_TCK());

# The dependencies in their order, and then the server.
my @started;
my ($last_pid, @trees, @threads);
# The process groups that have outlived their commands' parents.
my @abandoned;

sub status_of {
  my ($code) = @_;
  return $code & 127 ? 128 + ($code & 127) : $code >> 8;
}

sub pause { return select(undef, undef, undef, 0.002) }    ## no critic (ProhibitSleepViaSelect) perl-base has no other.

# The command's parent adopts its orphans, so a server that goes to the background is still told from a dependency.
# Only Linux allows that. Elsewhere the parent leads a process group, in which the orphans stay.
sub spawn {
  my ($command, $stays) = @_;
  my $parent = fork() // die "Can't start a process: $!\n";
  return $parent if $parent;
  POSIX::close($_) for 3, 4;
  $System::IS_LINUX ? System::adopt_orphans() : setpgrp(0, 0);
  System::pin(@{ $command->{cores} });
  open(STDOUT, '>>', $command->{output}) or POSIX::_exit(1);
  open(STDERR, '>&', \*STDOUT)           or POSIX::_exit(1);
  local %ENV = (%ENV, map { split(/=/, $_, 2) } @{ $command->{variables} });
  local @SIG{qw(PIPE TERM)} = ('DEFAULT') x 2;
  my $child = fork() // POSIX::_exit(1);
  if (!$child) {
    setpgrp(0, 0) if $System::IS_LINUX;
    exec('sh', '-ec', $command->{line}) or POSIX::_exit(127);
  }
  local $SIG{TERM} = $System::IS_LINUX ? 'DEFAULT' : 'IGNORE';
  1 until wait() == $child;
  my $status = status_of($?);
  if ($stays && $status == 0) {
    $status = status_of($?) while wait() > 0;
    wait_for_group() unless $System::IS_LINUX;
  }
  return POSIX::_exit($status);
}

sub wait_for_group {
  while (my @left = descendants_of($$)) { sleep(1) while kill(0, @left) }
  return;
}

# Whether the command's parent has just ended. Its status is then in `$?`.
sub reap {
  my ($pid) = @_;
  return 0 if waitpid($pid, WNOHANG) <= 0;
  push(@abandoned, $pid) if !$System::IS_LINUX && kill(0, -$pid);
  return 1;
}

sub run {
  my ($command) = @_;
  my $pid = spawn($command, 0);
  pause() until reap($pid) || !$command->{is_wanted}->();
  return status_of($?);
}

sub start {
  my ($command) = @_;
  return push(@started, { pid => spawn($command, 1) });
}

# The place and the status of the first command of which nothing is left.
sub ended {
  for my $place (0 .. $#started) {
    my $one = $started[$place];
    $one->{status} //= status_of($?) if reap($one->{pid});
    return ($place, $one->{status}) if defined $one->{status};
  }
  return;
}

sub threads_of {
  my ($pid) = @_;
  opendir(my $folder, "/proc/$pid/task") or return;
  return map { "/proc/$pid/task/$_" } grep { /^\d/ } readdir($folder);
}

# The live processes that descend from one, with the members of these groups and of any that it or they lead.
sub listed_under {
  my ($root, @groups) = @_;
  my @rows = map { /^\s*(\d+)\s+(\d+)\s+(\d+)\s+[^Z\s]/ ? [$1, $2, $3] : () } `ps -A -o pid= -o ppid= -o pgid= -o stat=`;
  my %is_in   = ($root => 1);
  my %is_ours = map { $_ => 1 } @groups;
  while (my @more = grep { !$is_in{ $_->[0] } && ($is_in{ $_->[1] } || $is_in{ $_->[2] } || $is_ours{ $_->[2] }) } @rows) {
    $is_in{ $_->[0] } = 1 for @more;
  }
  # The ps itself has ended.
  return grep { $_ != $root && kill(0, $_) } keys %is_in;
}

sub descendants_of {
  my ($pid) = @_;
  return listed_under($pid) unless $System::IS_LINUX;
  my $children = join(' ', map { System::read_file("$_/children") } threads_of($pid));
  return map { ($_, descendants_of($_)) } $children =~ /(\d+)/g;
}

sub list_again_if_needed {
  my ($newest) = System::read_file('/proc/loadavg') =~ /(\d+)$/;
  return if $newest && $newest == $last_pid;
  $last_pid = $newest;
  @trees    = map { [$System::IS_LINUX ? descendants_of($_->{pid}) : ()] } @started;
  @threads  = map { threads_of($_) } map { @$_ } @trees;
  return;
}

sub server { list_again_if_needed(); return @{ $trees[-1] } }

# From the process's state on.
sub stat_of {
  my ($pid) = @_;
  return split(' ', System::read_file("/proc/$pid/stat") =~ s/.*\) //sr);
}

# The CPU time of the command's processes that have ended. The kernel tells that only in whole ticks.
sub reaped_of {
  my ($place) = @_;
  return $TICK_NS * sum0(map { (stat_of($_))[13, 14] } $started[$place]{pid}, @{ $trees[$place] });
}

# For each thread its id, and the time that it has run and that it has waited for a core.
sub thread_times {
  list_again_if_needed();
  return [map { System::read_file("$_/schedstat") =~ /^(\d+) (\d+)/ ? [substr($_, rindex($_, '/') + 1), $1, $2] : () } @threads];
}

sub reading {
  my $times  = thread_times();
  my @reaped = map { reaped_of($_) } 0 .. $#trees;
  my @cpu    = map { sum0($reaped[$_], map { System::cpu_of($_) } @{ $trees[$_] }) } 0 .. $#trees;
  return { threads => $times, serverNs => $cpu[-1], cpuNs => sum0(@cpu), reapedNs => sum0(@reaped) };
}

sub sum_of_status {
  my ($pattern, @folders) = @_;
  return sum0(map { System::read_file("$_/status") =~ /$pattern/g } @folders);
}

sub usage {
  my @pids = server();
  return {
    peakBytes       => 1024 * sum_of_status(qr/^VmHWM:\s*(\d+)/m, map { "/proc/$_" } @pids),
    contextSwitches => sum_of_status(qr/^voluntary_ctxt_switches:\s*(\d+)/m, map { threads_of($_) } @pids),
    pageFaults      => sum0(map { (stat_of($_))[7 .. 10] } @pids),
    pids            => \@pids,
  };
}

sub ask_to_end {
  my ($pid)   = @_;
  my $give_up = System::now() + $GRACE_NS;
  my @left    = descendants_of($pid);
  kill('TERM', @left);
  while (System::now() < $give_up && kill(0, @left)) {
    pause();
    1 while waitpid(-1, WNOHANG) > 0;
  }
  return;
}

# The server goes before what it depends on, and each gets a moment to remove its locks.
sub stop {
  ask_to_end($_->{pid}) for grep { !defined $_->{status} } reverse @started;
  my @groups = (splice(@abandoned), map { $_->{pid} } grep { !defined $_->{status} } @started);
  while (kill('KILL', $System::IS_LINUX ? descendants_of($$) : listed_under($$, @groups))) {
    pause();
    1 while waitpid(-1, WNOHANG) > 0;
  }
  ($last_pid, @started) = ();
  return;
}

1;
