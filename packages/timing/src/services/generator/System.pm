# What Perl has no function for. Only Linux has all of it.
package System;
use strict;
use Config;
use POSIX ();
use Socket qw(AF_INET SOCK_DGRAM SOL_SOCKET);

our $IS_LINUX = $^O eq 'linux';
my ($clock_gettime, $prctl, $sched_setaffinity, $sched_setattr, $unshare, $recvmsg) =
    !$IS_LINUX                      ? ()
  : $Config{archname} =~ /^x86_64/  ? (228, 157, 203, 314, 272, 47)
  : $Config{archname} =~ /^aarch64/ ? (113, 167, 122, 274, 97,  212)
  :                                   die "Services can't be measured on $Config{archname}.\n";
require Time::HiRes unless $IS_LINUX;

sub clock {
  my ($id) = @_;
  my $time = "\0" x 16;
  syscall($clock_gettime, $id, $time);
  my ($seconds, $nanoseconds) = unpack('q2', $time);
  return $seconds * 1_000_000_000 + $nanoseconds;
}

# By the clock with which the kernel stamps packets.
sub now { return $IS_LINUX ? clock(0) : int(Time::HiRes::time() * 1e9) }

# With that of the threads that have ended.
sub cpu_of {
  my ($pid) = @_;
  return $IS_LINUX ? clock(-8 * ($pid + 1) + 2) : 0;
}

sub read_file {
  my ($path) = @_;
  my $file = POSIX::open($path) // return '';
  my ($text, $part) = ('');
  $text .= $part while POSIX::read($file, $part, 4096) > 0;
  POSIX::close($file);
  return $text;
}

# How long this process has waited for a core.
sub own_waits { return (split(' ', read_file('/proc/self/schedstat')))[1] // 0 }

sub write_file {
  my ($path, $text) = @_;
  open(my $file, '>:raw', $path) or return 0;
  print {$file} $text;
  return close($file);
}

# PR_SET_CHILD_SUBREAPER: even a daemon then stays a descendant of this process.
sub adopt_orphans { return $IS_LINUX && syscall($prctl, 36, 1, 0, 0, 0) }

sub pin {
  my (@cores) = @_;
  return unless $IS_LINUX && @cores;
  my $mask = "\0" x 128;
  vec($mask, $_, 1) = 1 for @cores;
  return syscall($sched_setaffinity, 0, length($mask), $mask);
}

# Since Linux 6.12, a process that asks for short turns is woken ahead of others. It gets no more time, and children don't inherit it.
sub ask_for_short_turns {
  return unless $IS_LINUX;
  my ($size, $normal, $reset_on_fork, $turn_ns) = (48, 0, 1, 100_000);
  my $attributes = pack('L L Q l L Q x16', $size, $normal, $reset_on_fork, getpriority(0, 0), 0, $turn_ns);
  return syscall($sched_setattr, 0, $attributes, 0);
}

sub enter_network {
  my ($user, $group) = ($>, $) + 0);
  my ($new_user, $new_network, $set_flags, $up) = (0x10000000, 0x40000000, 0x8914, 1);
  return 0 if syscall($unshare, $new_network | ($user ? $new_user : 0));
  my @maps = $user ? ([setgroups => 'deny'], [uid_map => "$user $user 1"], [gid_map => "$group $group 1"]) : ();
  return 0 if grep { !write_file("/proc/self/$_->[0]", $_->[1]) } @maps;
  socket(my $socket, AF_INET, SOCK_DGRAM, 0) or return 0;
  my $interface = pack('a16 s x22', 'lo', $up);
  return ioctl($socket, $set_flags, $interface) ? 1 : 0;
}

# A network namespace with only loopback. A child tries first, since there is no way back from half of one.
sub take_own_network {
  return 0 unless $IS_LINUX;
  my $child = fork() // return 0;
  POSIX::_exit(enter_network() ? 0 : 1) unless $child;
  waitpid($child, 0);
  return $? == 0 && enter_network();
}

# SO_TIMESTAMPNS
sub stamp_arrivals {
  my ($socket) = @_;
  return $IS_LINUX && setsockopt($socket, SOL_SOCKET, 35, 1);
}

my ($data, $control) = ('', '');
vec($data,    2**18 - 1, 8) = 0;
vec($control, 63,        8) = 0;
my $vector  = pack('P Q', $data, length($data));
my $message = pack('x16 P Q P Q x8', $vector, 1, $control, length($control));

# The bytes, or undef with $! set, and when they arrived. That is however long before this process got a core.
sub receive {
  my ($socket) = @_;
  if (!$IS_LINUX) {
    my $length = sysread($socket, my $bytes, length($data));
    return defined($length) ? ($bytes, now()) : ();
  }
  my $header = $message;
  my $length = syscall($recvmsg, fileno($socket), $header, 0);
  return if $length < 0;
  my ($seconds, $nanoseconds) = unpack('x16 q2', $control);
  return (substr($data, 0, $length), unpack('x40 Q', $header) ? $seconds * 1_000_000_000 + $nanoseconds : now());
}

1;
