UPDATE TOP (1) o SET total += (SELECT a = CONVERT(int, N'1') FOR XML PATH(''), TYPE).value('.', 'int') FROM [orders] o WITH (NOLOCK) CROSS APPLY OPENJSON(details) WITH (a int '$.a') j
