# The load generator. It lives in a side's sandbox, which nothing outside can connect to, and starts the server there. It
# is Perl with only Debian's essential perl-base, which nearly every image has whatever its language.
#
# A request is one line on descriptor 3: a verb, and words NAME=VALUE whose values are in hexadecimal. The answer is one
# line of JSON on descriptor 4. `../protocol.ts` describes both. Times are in nanoseconds.
use strict;
use lib __FILE__ =~ s{/[^/]*$}{}r;
use Client;
use Load;
use Processes;
use System;

my $DRIVER = 3;
# A server's connections close a little before its status is there.
my $DYING_NS = 300e6;

my (@server_cores, $folder, %request);

sub json {
  my ($value) = @_;
  return '[' . join(',', map { ref($_) ? json($_) : $_ } @$value) . ']'           if ref($value) eq 'ARRAY';
  return '{' . join(',', map { qq("$_":) . json($value->{$_}) } keys %$value) . '}' if ref($value);
  return $value =~ /^[a-z]+$/ ? qq("$value") : $value + 0;
}

# It sends nothing while it waits for an answer.
sub has_driver {
  vec(my $readable = '', $DRIVER, 1) = 1;
  return select($readable, undef, undef, 0) <= 0;
}

sub command_of {
  my (%words) = @_;
  my $output = "$folder/$words{output}";
  unlink($output);
  my @variables = split(/\0/, $words{variables});
  return { %words, output => $output, variables => \@variables, cores => \@server_cores, is_wanted => \&has_driver };
}

sub check_processes {
  my ($place, $status) = Processes::ended() or return;
  die { fault => 'ended', place => $place, status => $status };
}

sub keep_body {
  my ($body) = @_;
  unlink("$folder/perfbot-body");
  return System::write_file("$folder/perfbot-body", $body);
}

sub own_times { return (System::cpu_of($$), System::own_waits()) }

my %verbs = (
  setUp => sub {
    my (%words) = @_;
    ($folder, @server_cores) = ($words{folder}, split(/,/, $words{serverCores}));
    System::pin(split(/,/, $words{generatorCores}));
    return { hasOwnNetwork => $words{wantsOwnNetwork} && System::take_own_network() ? 1 : 0 };
  },
  run   => sub { return { status => Processes::run(command_of(@_)) } },
  start => sub { Processes::start(command_of(@_)); return {} },
  knock => sub {
    my (%words) = @_;
    check_processes();
    my $address = Client::listening_address($words{port});
    Client::aim_at($address) if $address;
    return { isListening => $address ? 1 : 0 };
  },
  probe => sub {
    my (%words) = @_;
    %request = (bytes => $words{bytes}, expected => $words{expected}, is_head => scalar($words{bytes} =~ /^HEAD /));
    my %plan     = (count => 1, connections => 1, patience => $words{timeout}, timeout => $words{timeout});
    my $response = Load->new({ %request, keeps_body => 1 }, \%plan)->run($DRIVER);
    keep_body($response->{body});
    return { status => $response->{status}, encoding => $response->{encoding} // 'other' };
  },
  load => sub {
    my (%words) = @_;
    my $before  = Processes::reading();
    my @own     = own_times();
    my $load    = Load->new(\%request, \%words);
    $load->run($DRIVER);
    my ($cpu, $waited) = own_times();
    my $after = Processes::thread_times();
    check_processes();
    my %generator = (cpuNs => $cpu - $own[0], waitNs => $waited - $own[1]);
    return { %$load{qw(starts ends)}, isBehind => $load->{is_behind}, before => $before, after => $after, generator => \%generator };
  },
  usage => sub { check_processes(); return { %{ Processes::usage() }, reading => Processes::reading() } },
  stop  => sub { Client::close_all(); Processes::stop(); return {} },
);

# An exit explains more than the lost connection does.
sub explain {
  my ($fault) = @_;
  keep_body(delete $fault->{body}) if $fault->{fault} eq 'status';
  my $until = System::now() + ($fault->{fault} =~ /closed|refused/ ? $DYING_NS : 0);
  while (eval { check_processes(); 1 }) {
    return $fault if System::now() >= $until;
    Processes::pause();
  }
  return $@;
}

# Out of the driver's process group, it outlives a driver that is killed for long enough to end even a daemon.
setpgrp(0, 0);
System::adopt_orphans();
System::ask_for_short_turns();
local $SIG{PIPE} = 'IGNORE';
open(my $requests, '<&=', $DRIVER) or die "No requests: $!\n";
open(my $answers,  '>&=', 4)       or die "No answers: $!\n";

my $failure = '';
while (my $line = <$requests>) {
  my ($verb, @words) = split(' ', $line);
  last if $verb eq 'quit';
  my $answer = eval { $verbs{$verb}->(map { /(\w+)=(.*)/ ? ($1, pack('H*', $2)) : () } @words) };
  last if !$answer && !ref($@) && ($failure = $@);
  syswrite($answers, json($answer // explain($@)) . "\n");
}
$verbs{stop}->();
die $failure if $failure;
