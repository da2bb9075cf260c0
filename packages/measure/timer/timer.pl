# Times commands inside a sandbox. It is Perl, with no module beyond Debian's essential perl-base, because nearly every
# image has that whatever its language, and because it can ask the kernel what a child has used.
#
# A request is one line on descriptor 3: words in hexadecimal, each led by a letter. O and E name the files for the
# command's output and errors, V is a variable, and A an argument. The answer is one line on descriptor 4: the exit
# status, the wall time and the CPU time in nanoseconds, the peak memory in bytes, the page faults, and the voluntary
# context switches.
use strict;
use Config;

my $is_mac = $^O eq 'darwin';
my ($wait4, $clock_gettime) =
    $is_mac                          ? (7,   0)
  : $Config{archname} =~ /^x86_64/   ? (61,  228)
  : $Config{archname} =~ /^aarch64/  ? (260, 113)
  :                                    die "Commands can't be timed on $Config{archname}.\n";
require Time::HiRes if $is_mac;

sub now {
  return int(Time::HiRes::clock_gettime(Time::HiRes::CLOCK_MONOTONIC()) * 1e9) if $is_mac;
  my $time = "\0" x 16;
  syscall($clock_gettime, 1, $time);
  my ($seconds, $nanoseconds) = unpack('q2', $time);
  return $seconds * 1_000_000_000 + $nanoseconds;
}

open(my $requests, '<&=', 3) or die "No requests: $!\n";
open(my $answers, '>&=', 4) or die "No answers: $!\n";

while (my $line = <$requests>) {
  my %words = (V => []);
  push @{ $words{ substr($_, 0, 1) } }, pack('H*', substr($_, 1)) for split(' ', $line);
  my ($output_path, $errors_path) = ($words{O}[0], $words{E}[0]);
  unlink($output_path, $errors_path);
  open(my $output, '>>', $output_path) or die "Can't write $output_path: $!\n";
  open(my $errors, '>>', $errors_path) or die "Can't write $errors_path: $!\n";
  local %ENV = (%ENV, map { split(/=/, $_, 2) } @{ $words{V} });
  my ($status, $usage) = ("\0" x 4, "\0" x 256);

  my $start = now();
  my $child = fork() // die "Can't start a process: $!\n";
  if ($child == 0) {
    close($_) for ($requests, $answers);
    open(STDOUT, '>&', $output);
    open(STDERR, '>&', $errors);
    exec { $words{A}[0] } @{ $words{A} } or exit 127;
  }
  syscall($wait4, $child, $status, 0, $usage) == $child or die "Can't wait for the command: $!\n";
  my $wall = now() - $start;

  my ($user, $user_micros, $system, $system_micros, $peak, $minor, $major, $switches) =
    unpack('q l x4 q l x4 q x24 q q x48 q', $usage);
  my $cpu = (($user + $system) * 1_000_000 + $user_micros + $system_micros) * 1000;
  my $code = unpack('l', $status);
  my $exit = $code & 127 ? 128 + ($code & 127) : $code >> 8;
  syswrite($answers, join(' ', $exit, $wall, $cpu, $is_mac ? $peak : $peak * 1024, $minor + $major, $switches) . "\n");
}
