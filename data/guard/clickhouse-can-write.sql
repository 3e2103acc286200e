-- Rights that come through a role are not seen, and old servers have no list of grants.
SELECT 1
FROM system.grants
WHERE user_name = currentUser() AND NOT is_partial_revoke
  AND match(toString(access_type), '^(ALL|INSERT|ALTER|CREATE|DROP|TRUNCATE)')
LIMIT 1
