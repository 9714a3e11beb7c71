#!/usr/bin/env ruby
# From rows of date (YYYYMMDD), place, shape and text, counts the sightings after 1900.
by_state = ARGV.first == "state"

$stdin.binmode.each_line do |line|
  date, place = line.chomp.split("\t")
  year, month = date.to_s.match(/\A(\d{4})(0[1-9]|1[0-2])\d\d\z/)&.captures
  state = place.to_s[/,\s*([A-Za-z]{2})\s*\z/, 1]
  if year.nil?
    warn "reporter:counter:sightings,without a date,1"
  elsif year.to_i <= 1900
    next
  elsif !by_state
    puts "LongValueSum:#{year}\t1"
  elsif state
    puts "LongValueSum:#{state.upcase}\t#{year}\t#{month}\t1"
  else
    warn "reporter:counter:sightings,without a state,1"
  end
end
