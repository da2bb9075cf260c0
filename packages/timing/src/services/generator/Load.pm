# One slice of load: `count` requests over at most `connections`, each as soon as one is free, or one every `interval`.
#
# A stall must not fall between two slices. So while a request has waited for longer than `patience`, the load goes on.
package Load;
use strict;
use List::Util qw(max min);
use Client;
use System;

# How long a slice at a fixed rate may go on for a server that answers, and doesn't catch up. It then gets as long again
# for the requests that it owes, since sending them all could take minutes.
my $MAX_OVERRUN_NS = 1e9;

my $next_due = 0;

sub new {
  my ($class, $request, $plan) = @_;
  my $now    = System::now();
  my $origin = $plan->{interval} ? max($now, $next_due) : $now;
  my %state  = (origin => $origin, owed => $plan->{count}, full_until => 0, is_behind => 0);
  return bless({ %$plan, %state, request => $request, busy => [], starts => [], ends => [] }, $class);
}

sub due_at {
  my ($self, $index) = @_;
  return $self->{origin} + int($index * $self->{interval});
}

sub extend {
  my ($self, $connection, $now) = @_;
  return if $self->{is_behind} || $now - $self->{origin} - $self->{starts}[$connection->{index}] <= $self->{patience};
  if ($self->{interval}) {
    $self->{owed} = max($self->{owed}, 1 + int(($now - $self->{origin}) / $self->{interval}));
  }
  elsif ($connection->{index} < $self->{count}) {
    $self->{owed} = max($self->{owed}, @{ $self->{starts} } + $self->{connections} - @{ $self->{busy} });
  }
  return;
}

sub send_due {
  my ($self, $now) = @_;
  my ($busy, $starts) = @$self{qw(busy starts)};
  $self->extend($busy->[0], $now) if @$busy && @$starts >= $self->{owed};
  while (@$starts < $self->{owed} && @$busy < $self->{connections}) {
    my $due = $self->{interval} && $self->due_at(scalar @$starts);
    last if $due > $now;
    Client::drop_closed() if $due;
    my $connection = Client::send_request($self->{request}, $now);
    $connection->{index} = @$starts;
    # A wait for a free connection is the server's doing, and counts. The generator's own lateness doesn't.
    push(@$starts, $connection->{sent_at} - $self->{origin} - ($due && max(0, $self->{full_until} - $due)));
    push(@$busy,   $connection);
  }
  return;
}

sub finish {
  my ($self, $connection) = @_;
  my $at = max($connection->{answered_at}, $connection->{sent_at} + 1);
  $self->{ends}[$connection->{index}] = $at - $self->{origin};
  return unless $self->{interval};
  $self->{full_until} = $at if @{ $self->{busy} } >= $self->{connections};
  $self->extend($connection, $at);
  return if $at <= $self->due_at($self->{count}) + $self->{patience} + $MAX_OVERRUN_NS;
  $self->{is_behind} = 1;
  $self->{gives_up_at} //= $at + $MAX_OVERRUN_NS;
  $self->{owed} = @{ $self->{starts} } if $at > $self->{gives_up_at};
  return;
}

sub seconds_to_wait {
  my ($self, $now) = @_;
  return 1 if @{ $self->{busy} } >= $self->{connections};
  my $sent = @{ $self->{starts} };
  my $ns   = $self->due_at($sent) - $now;
  return ($ns > 0 ? $ns : $sent < $self->{owed} ? 0 : min(1e9, $self->{patience} / 2)) / 1e9;
}

# `driver` is a descriptor that becomes readable only when the driver is gone. Gives the last response.
sub run {
  my ($self, $driver) = @_;
  my $response;
  Client::drop_closed();
  while (1) {
    my $now = System::now();
    $self->send_due($now);
    my @busy = @{ $self->{busy} };
    last if !@busy && @{ $self->{starts} } >= $self->{owed};
    die { fault => 'silent' } if @busy && $now - $busy[0]{sent_at} > $self->{timeout};
    my ($readable, $writable) = ('', '');
    vec($readable, $_, 1) = 1 for $driver, map { $_->{descriptor} } @busy;
    vec($writable, $_->{descriptor}, 1) = 1 for grep { $_->{unsent} } @busy;
    next if select($readable, $writable, undef, $self->seconds_to_wait($self->{interval} ? System::now() : $now)) <= 0;
    die "The driver is gone.\n" if vec($readable, $driver, 1);
    for my $connection (@busy) {
      Client::write_more($connection) if $connection->{unsent} && vec($writable, $connection->{descriptor}, 1);
      next unless vec($readable, $connection->{descriptor}, 1);
      my $state = Client::read_more($connection) or next;
      my @anew  = $state eq 'again' ? Client::send_request($self->{request}, $now) : ();
      $_->{index} = $connection->{index} for @anew;
      $self->finish($connection) unless @anew;
      $response = $connection->{response};
      @{ $self->{busy} } = map { $_ == $connection ? @anew : $_ } @{ $self->{busy} };
    }
  }
  $next_due = $self->due_at(scalar @{ $self->{starts} });
  return $response;
}

1;
