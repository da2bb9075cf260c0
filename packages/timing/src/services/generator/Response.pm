# Follows one HTTP/1 response as its bytes come. It keeps the body only where that is wanted.
package Response;
use strict;

my $MAX_HEAD = 2**20;
my $MAX_BODY = 2**24;

# `expected` is a status, or 0 for any that is no error.
sub new {
  my ($class, $request) = @_;
  return bless({ request => $request, state => 'head', rest => '' }, $class);
}

sub read_head {
  my ($self, $head) = @_;
  my ($minor, $status) = $head =~ m{^HTTP/1\.([01]) (\d{3})} or return 'garbled';
  return 'head' if $status < 200 && $status != 101;
  my $request = $self->{request};
  $self->{status}   = $status;
  $self->{is_wrong} = $request->{expected} ? $status != $request->{expected} : $status >= 400 || $status < 200;
  $self->{body}     = '' if $self->{is_wrong} || $request->{keeps_body};
  $head             = lc($head);
  $self->{encoding} = $1 if $request->{keeps_body} && $head =~ /\ncontent-encoding:[ \t]*(gzip|deflate|br)\s/;
  $self->{closes}   = $minor ? $head =~ /\nconnection:[^\n]*close/ : $head !~ /\nconnection:[^\n]*keep-alive/;
  return 'done' if $status < 200 || $status == 204 || $status == 304 || $request->{is_head};
  return 'size' if $head =~ /\ntransfer-encoding:[^\n]*chunked/;
  if ($head =~ /\ncontent-length:[ \t]*(\d+)/) {
    $self->{left} = $1;
    return 'body';
  }
  @$self{qw(closes left)} = (1, 2**62);
  return 'rest';
}

# Gives `done`, `garbled`, or nothing while more is due.
sub add {
  my ($self, $bytes) = @_;
  $bytes = $self->{rest} . $bytes if length($self->{rest});
  my ($state, $at) = ($self->{state}, 0);
  until ($state eq 'done' || $state eq 'garbled') {
    if ($state eq 'body' || $state eq 'chunk' || $state eq 'rest') {
      my $taken = length($bytes) - $at;
      $taken = $self->{left} if $taken > $self->{left};
      $self->{body} .= substr($bytes, $at, $taken) if defined($self->{body}) && length($self->{body}) < $MAX_BODY;
      $at += $taken;
      last if $self->{left} -= $taken;
      $state = $state eq 'body' ? 'done' : 'gap';
      next;
    }
    pos($bytes) = $at;
    if (!($state eq 'head' ? $bytes =~ /\n\r?\n/g : $bytes =~ /\n/g)) {
      my $is_other = $state eq 'head' && index('HTTP/1.', substr($bytes, $at, 7)) != 0;
      $state = 'garbled' if $is_other || length($bytes) - $at > $MAX_HEAD;
      last;
    }
    my $text = substr($bytes, $at, pos($bytes) - $at);
    $at = pos($bytes);
    $state =
        $state eq 'head'            ? $self->read_head($text)
      : $state eq 'gap'             ? 'size'
      : $state eq 'trailer'         ? ($text =~ /\S/ ? 'trailer' : 'done')
      : $text !~ /^([\da-f]{1,8})/i ? 'garbled'
      : ($self->{left} = hex($1))   ? 'chunk'
      :                               'trailer';
  }
  @$self{qw(state rest)} = ($state, substr($bytes, $at));
  return $state eq 'done' || $state eq 'garbled' ? $state : '';
}

sub ends_with_connection { my ($self) = @_; return $self->{state} eq 'rest' }

1;
