# The mapper that both sides of the `stream` benchmark run.
$stdin.binmode.each_line { |line| line.split.each { |word| puts "LongValueSum:#{word}\t1" } }
