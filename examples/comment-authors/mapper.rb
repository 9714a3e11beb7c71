#!/usr/bin/env ruby
# Prints a record for each comment author on a page. Each page is one map task, so it is read whole.
require "cgi"

AUTHOR = %r{<span class="comment_author vcard">(.*?)</span>}m

$stdin.binmode.read.force_encoding("UTF-8").scrub.scan(AUTHOR) do |(markup)|
  # Splitting on white space also removes the tabs and line breaks that would break a record.
  name = CGI.unescapeHTML(markup.gsub(/<[^>]*>/, "")).split.join(" ")
  puts "LongValueSum:#{name}\t1" unless name.empty?
end
