# The usual script: one regex over each line. Its argument is the regex, whose first group is the name.
author = Regexp.new(ARGV.shift)
$stdin.binmode.each_line { |line| puts $1 if line =~ author }
