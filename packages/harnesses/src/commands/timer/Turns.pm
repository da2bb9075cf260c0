# Follows a launch turn by turn. Each line that it sends waits for an empty one in reply:
#
#   turn NAME=NUMBER...          A turn is over. The names are those of `Reading` in the package `timing`.
#   take NAME, meet NAME, blind  See Claims.pm. The name is in hexadecimal.
package Turns;
use strict;
use Config;
use Processes;

my $PIDFD_OPEN = 434;
my $RESCANS    = 3;
my ($poll, $tgkill, $set_affinity, $get_affinity) =
  $Config{archname} =~ /^x86_64/ ? (271, 234, 203, 204) : (73, 131, 122, 123);

sub are_possible {
  my $descriptor = syscall($PIDFD_OPEN, 0 + $$, 0);
  return $descriptor >= 0 && open(my $closed_at_once, '<&=', $descriptor) && Processes::can_be_listed();
}

sub end_all {
  while (my @pids = Processes::pids(grep { $_->{state} ne 'Z' } Processes::threads())) { kill('KILL', @pids) or last }
  exit 1;
}

# For each descriptor, whether it can be read. It waits that many nanoseconds for one.
sub readable {
  my ($ns, @descriptors) = @_;
  my $asked = pack('(l s s)*', map { ($_ // -1, 1, 0) } @descriptors);
  my $limit = pack('q2', int($ns / 1e9), $ns % 1e9);
  syscall($poll, $asked, scalar(@descriptors), $limit, 0, 0);
  return map { $_ & 1 } unpack('(x6 s)*', $asked);
}

# Two cores drift apart, so both sides take the same one: the last that they have.
sub keep_to_one_core {
  my $mask = "\0" x 512;
  syscall($get_affinity, 0, length($mask), $mask);
  my $last = pack('b4096', '0' x rindex(unpack('b*', $mask), '1') . '1');
  return syscall($set_affinity, 0, length($last), $last);
}

# What the threads did since `$before` was last filled.
sub accounts {
  my ($before, @threads) = @_;
  my %sums = (threads => scalar(@threads), map { $_ => 0 } qw(run wait busiestRun busiestWait bytes disowns));
  my $busiest;
  for my $thread (@threads) {
    $sums{$_} += $thread->{$_} for qw(bytes disowns);
    my @now = Processes::accounts($thread) or next;
    my ($run, $wait) = map { $now[$_] - ($before->{ $thread->{id} }[$_] // 0) } 0, 1;
    $before->{ $thread->{id} } = \@now;
    # An id may be used again.
    next if $run < 0;
    $sums{run}  += $run;
    $sums{wait} += $wait;
    ($busiest, @sums{qw(busiestRun busiestWait)}) = ($thread, $run, $wait) if $run > $sums{busiestRun};
  }
  return (%sums, readsClock => $busiest && Processes::reads_clock($busiest) ? 1 : 0);
}

sub runnable { return scalar(grep { $_->{state} eq 'R' } @_) }

# Returns once the child has ended, with the nanoseconds for which it was stopped and the count of calls that were held.
sub follow {
  my %launch = @_;
  my ($child, $turn_ns, $stops, $claims, $now, $ask) = @launch{qw(child turn_ns stops claims now ask)};
  open(my $end, '<&=', syscall($PIDFD_OPEN, 0 + $child, 0)) or die "Can't follow the command: $!\n";
  my $tell = sub { $ask->("@_") or end_all() };
  my $calls = $claims && $claims->attach();
  $tell->('blind') if $claims && !$calls;

  my ($start, $stopped, $held, $stolen, %accounts) = ($now->(), 0, 0, Processes::stolen());
  while (1) {
    my $left = $start + $turn_ns - $now->();
    my ($has_ended, $has_call) = readable($left > 0 ? $left : 0, fileno($end), $calls);
    last if $has_ended;
    if ($has_call) {
      $claims->serve(sub { $tell->($_[0], unpack('H*', $_[1])) });
      $held++;
    }
    next if $now->() < $start + $turn_ns;

    my @threads = Processes::threads();
    # Work may have passed from one thread to another while they were read.
    for (1 .. $RESCANS) { @threads = Processes::threads() unless runnable(@threads) }
    last if (readable(0, fileno($end)))[0];
    my $runnable = runnable(@threads) || (readable(0, $calls))[0];
    Processes::stop($tgkill, @threads) if $stops;
    my $over = $now->();
    @threads = @{ Processes::settle($tgkill) // die "The command can't be stopped.\n" } if $stops;

    my %reading = (wall => $over - $start, runnable => $runnable, accounts(\%accounts, @threads));
    $reading{stolen} = Processes::stolen() - $stolen;
    $stolen += $reading{stolen};
    $tell->('turn', map { "$_=$reading{$_}" } keys %reading);
    $start = $stops ? $now->() : $over;
    $stopped += $start - $over;
    Processes::resume(@threads) if $stops;
  }
  return ($stopped, $held);
}

1;
