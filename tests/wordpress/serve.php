<?php
// The router of PHP's own server. It logs each request, and does what Apache's rewrite rules would.
file_put_contents(getenv('BLOG_LOG'), $_SERVER['REQUEST_URI'] . PHP_EOL, FILE_APPEND | LOCK_EX);
if (is_file(__DIR__ . strtok($_SERVER['REQUEST_URI'], '?'))) {
    return false;
}
$_SERVER = ['PHP_SELF' => '/index.php', 'SCRIPT_NAME' => '/index.php', 'PATH_INFO' => ''] + $_SERVER;
require __DIR__ . '/index.php';
