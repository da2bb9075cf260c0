# perl relay.pl PORT SOCKET
# Carries connections from a loopback port of a container that has no network to the worker's proxy. It returns once
# the port listens, and goes on in the background. Only perl's core is needed, which Debian's smallest image has.
use strict;
use IO::Socket::INET;
use IO::Socket::UNIX;
use POSIX ();

my ($port, $path) = @ARGV;
# It fails when an earlier program's relay is still there.
my $listener = IO::Socket::INET->new(LocalAddr => '127.0.0.1', LocalPort => $port, Listen => 512, ReuseAddr => 1) or exit;
pipe my $started, my $starting;
if (fork) {
    close $starting;
    sysread $started, my $nothing, 1;
    exit;
}
# A program's process group is ended with it, and its descriptors must close then.
POSIX::setsid();
open STDERR, '>', '/dev/null';
open STDOUT, '>', '/dev/null';
POSIX::close($_) for 3, 4;
close $starting;
$SIG{CHLD} = $SIG{PIPE} = 'IGNORE';

sub carry {
    my ($from, $to) = @_;
    while (sysread $from, my $bytes, 65536) {
        print {$to} $bytes or last;
    }
    shutdown $to, 1;
    POSIX::_exit(0);
}

while (1) {
    my $client = $listener->accept or next;
    my $proxy = IO::Socket::UNIX->new(Peer => $path) or next;
    for my $way ([$client, $proxy], [$proxy, $client]) {
        my $child = fork;
        carry(@$way) if defined $child && $child == 0;
    }
}
