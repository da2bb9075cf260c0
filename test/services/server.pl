# A server that starts in a few milliseconds, with a route for each way in which servers behave. side.txt holds 1 on the
# base, and more on the head. It leaves its process ids in $PIDS.
use strict;
use Fcntl qw(F_SETFL O_NONBLOCK);
use Socket;

open(my $file, '<', 'side.txt') or die "No side.txt\n";
my $side = <$file>;
close($file);
socket(my $listener, AF_INET, SOCK_STREAM, 0);
bind($listener, pack_sockaddr_in($ENV{LISTEN} // $ENV{PORT}, INADDR_LOOPBACK)) or die "Can't listen: $!
";
listen($listener, 128);
if ($ENV{DAEMON}) { exit if fork; setpgrp(0, 0); local $SIG{TERM} = 'IGNORE'; serve() }
for (2 .. $ENV{WORKERS}) { last unless fork }
serve();

sub nap   { my ($seconds) = @_; return select(undef, undef, undef, $seconds) }    ## no critic (ProhibitSleepViaSelect)
sub reply { my ($body, $status) = @_; return 'HTTP/1.1 ' . ($status // 200) . " X\r\nContent-Length: " . length($body) . "\r\n\r\n$body" }

my ($count, $kept);

sub answer {
  my ($socket, $method, $path, $head, $body) = @_;
  $count++;
  if ($path eq '/work')  { 1 for 1 .. 30_000 * $side; return reply('done') }
  if ($path eq '/sleep') { nap(0.004 * $side); return reply('done') }
  if ($path eq '/hold')  { vec($kept, 2**22 * $side, 8) = 1; return reply('done') }
  if ($path eq '/stall') { nap(0.3) if $count == 3; return reply('done') }
  if ($path eq '/crash' && $side > 1 && $count > 2) { print STDERR "Error: out of widgets\n"; exit 3 }
  return reply('no such table', 500) if $path eq '/error' && $side > 1 && $count > 2;
  return reply('loading', 503)       if $path eq '/loading' && $count < 4;
  return reply('no route', 404)      if $path eq '/missing';
  return ("HTTP/1.0 200 X\r\n\r\ntotal: $side", 'close') if $path eq '/total';
  return reply("$$ $side")           if $path eq '/varies';
  return reply('x' x 2**21)          if $path eq '/large';
  return reply("$head" . length($body)) if $path =~ m{^/echo};
  return reply($side > 1 ? '{"a":1,"b":2}' : '{ "b": 2, "a": 1 }') if $path eq '/keys';
  return reply(`grep Cpus_allowed_list /proc/$$/status`) if $path eq '/cores';
  return "HTTP/1.1 200 X\r\nContent-Length: 9\r\n\r\n" if $method eq 'HEAD';
  return "HTTP/1.1 204 X\r\n\r\n" if $path eq '/empty';
  return "SSH-2.0\r\n"            if $path eq '/other';
  return ''                       if $path eq '/hang';
  return ''                       if $path eq '/lose' && $count == 3;
  return reply('', 308)           if $path eq '/moved';
  return reply(scalar `echo packed | gzip`) =~ s/\r\n/\r\nContent-Encoding: gzip\r\n/r if $path eq '/gzip';
  return ("HTTP/1.0 200 X\r\n\r\nto the end", 'close') if $path eq '/close';
  return (reply('unannounced'), 'close')               if $path eq '/drop';
  return ('', 'close')                                 if $path eq '/reset' && $count > 3;
  if ($path eq '/chunks') {
    my $whole = "HTTP/1.1 103 X\r\n\r\nHTTP/1.1 200 X\r\ntransfer-encoding: chunked\r\n\r\n2;a\r\nin\r\nA\r\n\r\n0\r\n\r\nbit\r\n0\r\nA: b\r\n\r\n";
    return $whole if $count > 1;
    for (split(//, $whole)) { syswrite($socket, $_); nap(0.0002) }
    return '';
  }
  if ($path eq '/stored') {
    socket(my $redis, AF_INET, SOCK_STREAM, 0);
    connect($redis, pack_sockaddr_in($ENV{DB_PORT}, INADDR_LOOPBACK)) or return reply('no database', 500);
    syswrite($redis, "GET side\r\n");
    return reply(scalar(<$redis>) . scalar(<$redis>));
  }
  return reply('ok');
}

sub serve {
  if (open(my $pids, '>>', $ENV{PIDS} // '/dev/null')) { print {$pids} "$$\n"; close($pids) }
  local $SIG{PIPE} = 'IGNORE';
  fcntl($listener, F_SETFL, O_NONBLOCK);
  my (%sockets, %read);
  while (1) {
    my $ready = '';
    vec($ready, $_, 1) = 1 for fileno($listener), keys %sockets;
    select($ready, undef, undef, undef);
    for my $id (grep { vec($ready, $_, 1) } keys %sockets) {
      my $is_over = !sysread($sockets{$id}, $read{$id}, 2**20, length($read{$id}));
      my ($head, $method, $path) = $read{$id} =~ /^((\S+) (\S+) .*?\r\n\r\n)/s;
      if ($head && length($read{$id}) >= length($head) + ($head =~ /^Content-Length: (\d+)/m)[0]) {
        (my $text, $is_over) = answer($sockets{$id}, $method, $path, $head, substr(delete $read{$id}, length($head)));
        syswrite($sockets{$id}, $text);
      }
      if ($is_over) { delete $read{$id}; close(delete $sockets{$id}) }
    }
    next unless vec($ready, fileno($listener), 1);
    accept(my $socket, $listener) or next;
    $sockets{ fileno($socket) } = $socket;
  }
  return;
}
