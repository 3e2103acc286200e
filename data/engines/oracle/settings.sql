-- These are the settings that any account may read.
SELECT parameter, value
FROM sys.nls_database_parameters
WHERE parameter IN ('NLS_CHARACTERSET', 'NLS_NCHAR_CHARACTERSET', 'NLS_LENGTH_SEMANTICS',
                    'NLS_SORT')
