# Connections to the server on loopback, which are kept alive. A fault is thrown as a hash.
package Client;
use strict;
use Errno  qw(EAGAIN ECONNREFUSED);
use Fcntl  qw(F_SETFL O_NONBLOCK);
use Socket qw(:DEFAULT IN6ADDR_LOOPBACK IPPROTO_TCP TCP_NODELAY pack_sockaddr_in6);
use Response;
use System;

# A server may close an idle connection at the moment at which it is used again.
my $MAX_IDLE_NS = 1e9;

my ($address, $closes_unannounced, @idle, @spent);
# The last response that came in one read. A quick server gives the same bytes again and again, which are then not parsed.
my ($known_request, $known_bytes, $known_response);

sub addresses_of {
  my ($port) = @_;
  return (pack_sockaddr_in($port, INADDR_LOOPBACK), pack_sockaddr_in6($port, IN6ADDR_LOOPBACK));
}

sub listening_address {
  my ($port) = @_;
  for my $one (addresses_of($port)) {
    socket(my $socket, sockaddr_family($one), SOCK_STREAM, 0) or next;
    return $one if connect($socket, $one) && getsockname($socket) ne getpeername($socket);
  }
  return;
}

sub aim_at { ($address) = @_; return }

sub reset_all {
  my (@connections) = @_;
  close($_->{socket}) for @connections;
  return;
}

# Closing then sends a reset, so that no TIME_WAIT keeps the next launch from the port.
sub resets_on_close {
  my ($socket, $does) = @_;
  return setsockopt($socket, SOL_SOCKET, SO_LINGER, pack('ii', $does, 0));
}

sub close_all {
  ($closes_unannounced, $known_request) = ();
  return reset_all(splice(@idle), splice(@spent));
}

sub open_connection {
  socket(my $socket, sockaddr_family($address), SOCK_STREAM, 0) or die "Can't open a connection: $!\n";
  fcntl($socket, F_SETFL, O_NONBLOCK);
  setsockopt($socket, IPPROTO_TCP, TCP_NODELAY, 1);
  resets_on_close($socket, 1);
  System::stamp_arrivals($socket);
  return { socket => $socket, descriptor => fileno($socket), uses => 0 };
}

sub drop_closed {
  my $readable = '';
  vec($readable, $_->{descriptor}, 1) = 1 for @idle;
  return if select($readable, undef, undef, 0) <= 0;
  reset_all(grep { vec($readable, $_->{descriptor}, 1) } @idle);
  @idle = grep { !vec($readable, $_->{descriptor}, 1) } @idle;
  return;
}

# The connection has `sent_at`, and `unsent` while some of the request is.
sub send_request {
  my ($request, $now) = @_;
  resets_on_close(shift(@idle)->{socket}, 0) while @idle && $now - $idle[0]{answered_at} > $MAX_IDLE_NS;
  my $connection = pop(@idle) // open_connection();
  @$connection{qw(request response unsent)} = ($request, undef, length($request->{bytes}));
  $connection->{sent_at} = System::now();
  if (!$connection->{uses}++) {
    connect($connection->{socket}, $address) or $! != ECONNREFUSED or die { fault => 'refused' };
  }
  write_more($connection);
  return $connection;
}

sub write_more {
  my ($connection) = @_;
  my $unsent       = $connection->{unsent};
  my $written      = syswrite($connection->{socket}, $connection->{request}{bytes}, $unsent, -$unsent);
  die { fault => 'refused' } if !defined($written) && $! == ECONNREFUSED;
  # Any other error shows in the read, after what the server has answered.
  $connection->{unsent} -= $written // ($! == EAGAIN || $!{ENOTCONN} ? 0 : $unsent);
  return;
}

# Gives `done` with `answered_at` set, `again` where the request must be sent anew, or nothing while more is due.
sub read_more {
  my ($connection) = @_;
  my ($bytes, $at) = System::receive($connection->{socket});
  return '' if !defined($bytes) && $! == EAGAIN;
  my $is_first = !$connection->{response};
  my $is_known = $is_first && $connection->{request} == $known_request && $bytes eq $known_bytes;
  my $response = $connection->{response} //= $is_known ? $known_response : Response->new($connection->{request});
  if (length($bytes)) {
    my $state = $is_known ? 'done' : $response->add($bytes);
    $connection->{lead} = $at - System::now() + System::own_waits() if !$state && $response->ends_with_connection;
    return '' unless $state;
    die { fault => 'garbled' } if $state eq 'garbled';
    ($known_request, $known_bytes, $known_response) = ($connection->{request}, $bytes, $response) if $is_first && !$is_known;
  }
  elsif (!defined($bytes) || !$response->ends_with_connection) {
    # Simple servers close after each answer without saying so. Any other loss may be a worker's crash.
    die { fault => 'closed' } if $connection->{uses} != 2 || !$is_first;
    $closes_unannounced = 1;
    reset_all($connection, splice(@idle));
    return 'again';
  }
  # The end of a connection has no stamp. It came as long after the last bytes as this process has slept since it read them.
  $connection->{answered_at} = length($bytes) ? $at : System::now() - System::own_waits() + $connection->{lead};
  if ($response->{closes} || $closes_unannounced || $connection->{unsent}) {
    # The last one's server has had time to close it, and won't see the reset.
    push(@spent, $connection);
    reset_all(shift(@spent)) if @spent > 16;
  }
  else { push(@idle, $connection) }
  die { fault => 'status', status => $response->{status}, body => $response->{body} } if $response->{is_wrong};
  return 'done';
}

1;
