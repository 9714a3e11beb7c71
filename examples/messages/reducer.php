#!/usr/bin/env php
<?php
// Merges the summaries of each pair. It prints what it reads, so it can also be the combiner.
function finish(?string $pair, array $summary): void
{
    if ($pair !== null) {
        ksort($summary['from']);
        ksort($summary['months']);
        $summary = ['messages' => array_sum($summary['from'])] + $summary;
        echo $pair, "\t", json_encode($summary, JSON_FORCE_OBJECT | JSON_UNESCAPED_UNICODE), "\n";
    }
}

[$current, $summary] = [null, []];
while (($line = fgets(STDIN)) !== false) {
    [$pair, $json] = explode("\t", $line, 2);
    if ($pair !== $current) {
        finish($current, $summary);
        [$current, $summary] = [$pair, ['from' => [], 'months' => []]];
    }
    $partial = json_decode($json, true, flags: JSON_THROW_ON_ERROR);
    foreach (['from', 'months'] as $field) {
        foreach ($partial[$field] as $name => $count) {
            $summary[$field][$name] = ($summary[$field][$name] ?? 0) + $count;
        }
    }
}
finish($current, $summary);
