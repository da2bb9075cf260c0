# Learns what a launch is about to write, bind or connect to, before it does. A seccomp filter holds each such call
# until this process lets it go on. It is no guard against hostile code.
package Claims;
use strict;
use Config;
use Cwd ();

my $is_x86 = $Config{archname} =~ /^x86_64/;
my ($prctl, $seccomp, $sendmsg, $recvmsg) = $is_x86 ? (157, 317, 46, 47) : (167, 277, 211, 212);

# By number: the kind of call, and which of its arguments are the folder, the path and the flags.
my %CALLS = $is_x86
  ? (
    2   => ['open', undef, 0, 1], 257 => ['open', 0, 1, 2], 85 => ['write', undef, 0], 76 => ['write', undef, 0],
    83  => ['mkdir', undef, 0], 258 => ['mkdir', 0, 1],
    84  => ['write', undef, 0], 87 => ['write', undef, 0], 263 => ['write', 0, 1],
    82  => ['write', undef, 1], 264 => ['write', 2, 3], 316 => ['write', 2, 3],
    86  => ['write', undef, 1], 265 => ['write', 2, 3], 88 => ['write', undef, 1], 266 => ['write', 1, 2],
    133 => ['write', undef, 0], 259 => ['write', 0, 1],
    49  => ['bind'], 42 => ['connect'],
  )
  : (
    56  => ['open', 0, 1, 2], 45 => ['write', undef, 0], 34 => ['mkdir', 0, 1], 35 => ['write', 0, 1],
    38  => ['write', 2, 3], 276 => ['write', 2, 3], 37 => ['write', 2, 3], 36 => ['write', 1, 2], 33 => ['write', 0, 1],
    200 => ['bind'], 203 => ['connect'],
  );
my $ARCHITECTURE = $is_x86 ? 0xC000003E : 0xC00000B7;
# O_WRONLY, O_RDWR and O_CREAT.
my $WRITES = 0x43;
my ($RECEIVE, $SEND, $IS_VALID) = (0xC0502100, 0xC0182101, 0x40082102);
my ($AF_UNIX, $AF_INET, $AF_INET6) = (1, 2, 10);

sub filter {
  my ($load, $if_equal, $if_any, $return) = (0x20, 0x15, 0x45, 0x06);
  my ($allow, $hold) = ([$return, 0, 0, 0x7FFF0000], [$return, 0, 0, 0x7FC00000]);
  my @program = ([$load, 0, 0, 4], [$if_equal, 1, 0, $ARCHITECTURE], $allow, [$load, 0, 0, 0]);
  for my $number (keys %CALLS) {
    my $flags = $CALLS{$number}[3];
    my @body = $flags ? ([$load, 0, 0, 16 + 8 * $flags], [$if_any, 0, 1, $WRITES], $hold, $allow) : ($hold);
    push(@program, [$if_equal, 0, scalar(@body), $number], @body);
  }
  return join('', map { pack('S C C L', @$_) } @program, $allow);
}

# Sends or receives a descriptor. Returns it, or -1.
sub pass {
  my ($call, $socket, $descriptor) = @_;
  my $rights = pack('Q l l l x4', 20, 1, 1, $descriptor);
  my $message = pack('x32 P Q x8', $rights, length($rights));
  return syscall($call, fileno($socket), $message, 0) < 0 ? -1 : unpack('x16 l', $rights);
}

sub new {
  my ($class, @own_folders) = @_;
  socketpair(my $ours, my $theirs, $AF_UNIX, 5, 0) or die "Can't make a socket: $!\n";
  my $own = join('|', map { quotemeta(Cwd::abs_path($_)) } @own_folders);
  return bless({ ours => $ours, theirs => $theirs, own => qr{^(?:$own|/proc|/dev(?!/shm|/mqueue))(?:/|$)} }, $class);
}

# In the child. The filter asks for a listener, and for none of the mitigations that would slow the launch.
sub install {
  my ($self) = @_;
  my $filter = filter();
  my $program = pack('S x6 P', length($filter) / 8, $filter);
  syscall($prctl, 38, 1, 0, 0, 0);
  my $listener = syscall($seccomp, 1, 8 | 4, $program);
  return $listener >= 0 && pass($sendmsg, $self->{theirs}, $listener) >= 0;
}

# In the parent. Returns the descriptor on which calls arrive, or nothing where the system refuses.
sub attach {
  my ($self) = @_;
  close($self->{theirs});
  my $descriptor = pass($recvmsg, $self->{ours}, -1);
  return if $descriptor < 0;
  open($self->{listener}, '<&=', $descriptor) or return;
  return $descriptor;
}

sub bytes_at {
  my ($pid, $address, $count) = @_;
  open(my $memory, '<:unix', "/proc/$pid/mem") or return '';
  sysseek($memory, $address, 0);
  sysread($memory, my $bytes, $count);
  return $bytes // '';
}

# A claim is `take` and a name, or `meet` where the call matters only if the other side has taken the name.
sub of_path {
  my ($self, $kind, $pid, $folder, $path) = @_;
  # These would lead to this process's own files.
  return if $path =~ m{^/(?:proc/|dev/(?:fd/|std))};
  my $from = $path =~ m{^/} ? '' : !defined($folder) || $folder < 0 ? "/proc/$pid/cwd/" : "/proc/$pid/fd/$folder/";
  my $real = Cwd::abs_path($from . $path =~ s{(?<=.)/+$}{}r) // return;
  return if $real =~ $self->{own};
  my $is_idle = $kind eq 'mkdir' ? -e $real : $kind eq 'connect' && !-e $real;
  return ($is_idle ? 'meet' : 'take', $real);
}

sub of_call {
  my ($self, $pid, $number, @arguments) = @_;
  my ($kind, $folder, $path) = @{ $CALLS{$number} };
  my $bytes = bytes_at($pid, defined($path) ? ($arguments[$path], 4096) : ($arguments[1], $arguments[2] & 0xFF));
  return ('blind', '') if $bytes eq '';
  $folder = unpack('l', pack('q', $arguments[$folder])) if defined($folder);
  return $self->of_path($kind, $pid, $folder, unpack('Z*', $bytes)) if defined($path);
  my ($family, $port) = unpack('S n', $bytes);
  return $port ? ('take', "port $port") : () if $family == $AF_INET || $family == $AF_INET6;
  return if $family != $AF_UNIX || length($bytes) < 3;
  my $name = substr($bytes, 2);
  return $name =~ /^\0/ ? ('take', '@' . $name =~ tr/\0//dr) : $self->of_path($kind, $pid, undef, unpack('Z*', $name));
}

# Takes one call, and lets it go on once `$ask` has returned for a claim that is new.
sub serve {
  my ($self, $ask) = @_;
  my $call = "\0" x 80;
  ioctl($self->{listener}, $RECEIVE, $call) or return;
  my ($id, $pid, $number, @arguments) = unpack('Q L x4 l x12 q6', $call);
  my @claim = $self->of_call($pid, $number, @arguments);
  # A signal may have called it off, or ended its process.
  return unless ioctl($self->{listener}, $IS_VALID, my $asked = pack('Q', $id));
  $ask->(@claim) if @claim && !$self->{known}{"@claim"}++;
  my $go_on = pack('Q q l L', $id, 0, 0, 1);
  ioctl($self->{listener}, $SEND, $go_on);
  return;
}

1;
