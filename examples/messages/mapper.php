#!/usr/bin/env php
<?php
// From rows of time, sender and recipients, prints a partial summary for each pair of people.
while (($line = fgets(STDIN)) !== false) {
    $fields = explode("\t", rtrim($line, "\n"));
    if (count($fields) !== 3 || !preg_match('/^\d{4}-\d\d-\d\d/', $fields[0], $day)) {
        fwrite(STDERR, "reporter:counter:messages,malformed rows,1\n");
        continue;
    }
    $sender = strtolower(trim($fields[1]));
    foreach (array_unique(array_map('trim', explode(',', strtolower($fields[2])))) as $recipient) {
        if ($recipient === '' || $recipient === $sender) {
            continue;
        }
        $pair = [$sender, $recipient];
        sort($pair, SORT_STRING);
        $summary = ['from' => (object) [$sender => 1], 'months' => [substr($day[0], 0, 7) => 1]];
        echo implode(' & ', $pair), "\t", json_encode($summary), "\n";
    }
}
