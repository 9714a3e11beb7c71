<?php
// Nothing leaves the machine, and nothing runs unasked.
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);

define('WP_SITEURL', rtrim(getenv('BLOG_URL'), '/'));
define('WP_HOME', WP_SITEURL);
define('DB_HOST', 'localhost:' . getenv('BLOG_SOCKET'));
define('DB_NAME', 'blog');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
$table_prefix = 'wp_';

function wp_mail() {
    return false;
}
require ABSPATH . 'wp-includes/plugin.php';
add_filter('pre_http_request', fn() => new WP_Error('loopback', 'The tests make no requests.'));
require ABSPATH . 'wp-settings.php';
