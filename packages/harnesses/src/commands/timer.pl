# Times commands inside a sandbox. It is Perl, with no module beyond Debian's essential perl-base, because nearly every
# image has that whatever its language, and because it can ask the kernel what a child has used.
#
# A request is one line on descriptor 3: words in hexadecimal, each led by a letter. O and E name the files for the
# command's output and errors, V is a variable, and A an argument. The answer is one line on descriptor 4: the exit
# status, the wall time and the CPU time in nanoseconds, the peak memory in bytes, the page faults, the voluntary and the
# involuntary context switches, 1 if any command has left a process running, the CPU time of orphans that have ended, and
# the calls that were held for their claims. An empty request ends the processes that are left.
#
# T asks for a reading every so many nanoseconds, where the system allows: see Turns.pm. With S, the command is stopped
# until each is answered, which is no part of its wall time. P keeps it on one core. C names a folder of its own, and asks
# for its claims outside those.
use strict;
use Config;

BEGIN { unshift(@INC, __FILE__ =~ s/\.pl$//r) }

my $is_mac = $^O eq 'darwin';
my ($wait4, $clock_gettime, $prctl) =
    $is_mac                          ? (7,   0,   0)
  : $Config{archname} =~ /^x86_64/   ? (61,  228, 157)
  : $Config{archname} =~ /^aarch64/  ? (260, 113, 167)
  :                                    die "Commands can't be timed on $Config{archname}.\n";
require Time::HiRes if $is_mac;

sub now {
  return int(Time::HiRes::clock_gettime(Time::HiRes::CLOCK_MONOTONIC()) * 1e9) if $is_mac;
  my $time = "\0" x 16;
  syscall($clock_gettime, 1, $time);
  my ($seconds, $nanoseconds) = unpack('q2', $time);
  return $seconds * 1_000_000_000 + $nanoseconds;
}

# PR_SET_CHILD_SUBREAPER: even a daemon, which leaves its process group, then stays a child of this process.
syscall($prctl, 36, 1, 0, 0, 0) unless $is_mac;

sub read_file {
  open(my $file, '<', $_[0]) or return '';
  return scalar(<$file>) // '';
}

# macOS has only the process group to go by.
sub group { return grep { kill(0, $_) } `pgrep -g @{[getpgrp()]}` =~ /(\d+)/g }
my %was_there = map { $_ => 1 } $$, $is_mac ? group() : ();

sub leftovers {
  return grep { !$was_there{$_} } group() if $is_mac;
  my ($ended, $no_hang) = (0, 1);
  1 while ($ended = waitpid(-1, $no_hang)) > 0;
  return () if $ended < 0;
  opendir(my $all, '/proc') or return ();
  return grep { /^\d+$/ && read_file("/proc/$_/stat") =~ /.*\) \S (\d+)/ && $1 == $$ } readdir($all);
}

open(my $requests, '<&=', 3) or die "No requests: $!\n";
open(my $answers, '>&=', 4) or die "No answers: $!\n";

sub ask { return syswrite($answers, "$_[0]\n") && defined(scalar(<$requests>)) }

sub cpu_of {
  my ($user, $user_micros, $system, $system_micros) = unpack('q l x4 q l', $_[0]);
  return (($user + $system) * 1_000_000 + $user_micros + $system_micros) * 1000;
}

sub reap_orphans {
  my ($cpu, $usage, $no_hang) = (0, "\0" x 256, 1);
  $cpu += cpu_of($usage) while syscall($wait4, -1, 0, $no_hang, $usage) > 0;
  return $cpu;
}

sub follow {
  my ($child, $words, $claims) = @_;
  # When perfbot dies its group is killed. This process must outlive that, to end what it has stopped outside the group.
  my $group = getpgrp();
  local $SIG{PIPE} = 'IGNORE';
  setpgrp(0, 0) if $words->{S};
  my @spent = eval {
    Turns::follow(child => $child, turn_ns => $words->{T}[0], stops => $words->{S}, claims => $claims, now => \&now, ask => \&ask);
  } or do { print {*STDERR} $@; Turns::end_all() };
  setpgrp(0, $group) if $words->{S};
  return @spent;
}

while (my $line = <$requests>) {
  if ($line eq "\n") {
    # Their own children come here as they die.
    while (my @left = leftovers()) {
      last unless kill('KILL', @left);
      select(undef, undef, undef, 0.002); ## no critic (ProhibitSleepViaSelect) Time::HiRes is not in perl-base.
    }
    syswrite($answers, "0\n");
    next;
  }
  my %words = (V => []);
  push @{ $words{ substr($_, 0, 1) } }, pack('H*', substr($_, 1)) for split(' ', $line);
  my ($output_path, $errors_path) = ($words{O}[0], $words{E}[0]);
  unlink($output_path, $errors_path);
  open(my $output, '>>', $output_path) or die "Can't write $output_path: $!\n";
  open(my $errors, '>>', $errors_path) or die "Can't write $errors_path: $!\n";
  local %ENV = (%ENV, map { split(/=/, $_, 2) } @{ $words{V} });
  my ($status, $usage) = ("\0" x 4, "\0" x 256);
  my $is_followed = $words{T} && !$is_mac && (require Turns) && Turns::are_possible();
  my $claims = $is_followed && $words{C} && (require Claims) && Claims->new(@{ $words{C} });

  my $start = now();
  my $child = fork() // die "Can't start a process: $!\n";
  if ($child == 0) {
    close($_) for ($requests, $answers);
    open(STDOUT, '>&', $output);
    open(STDERR, '>&', $errors);
    Turns::keep_to_one_core() if $is_followed && $words{P};
    exit 126 if $claims && !$claims->install();
    exec { $words{A}[0] } @{ $words{A} } or exit 127;
  }
  my ($stopped, $calls) = $is_followed ? follow($child, \%words, $claims) : (0, 0);
  syscall($wait4, $child, $status, 0, $usage) == $child or die "Can't wait for the command: $!\n";
  my $wall = now() - $start - $stopped;

  my ($peak, $minor, $major, $switches, $preemptions) = unpack('x32 q x24 q q x48 q q', $usage);
  my $code = unpack('l', $status);
  my $exit = $code & 127 ? 128 + ($code & 127) : $code >> 8;
  my @used = ($wall, cpu_of($usage), $is_mac ? $peak : $peak * 1024, $minor + $major, $switches, $preemptions);
  my $orphans = reap_orphans();
  my @left = leftovers();
  syswrite($answers, join(' ', $exit, @used, @left ? 1 : 0, $orphans, $calls) . "\n");
}
