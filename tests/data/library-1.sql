CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, created REAL NOT NULL,
        title TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE recordings (
        document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
        audio TEXT NOT NULL, heard TEXT NOT NULL, peaks BLOB NOT NULL);
CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, state TEXT NOT NULL,
        message TEXT NOT NULL, document INTEGER REFERENCES documents ON DELETE CASCADE);
CREATE TABLE watched (
        path TEXT PRIMARY KEY, size INTEGER NOT NULL, digest TEXT NOT NULL,
        modified INTEGER NOT NULL, output TEXT NOT NULL, output_digest TEXT NOT NULL);
CREATE VIRTUAL TABLE search USING fts5(title, text, content=documents, content_rowid=id);
CREATE TRIGGER added AFTER INSERT ON documents BEGIN
        INSERT INTO search(rowid, title, text) VALUES (new.id, new.title, new.text); END;
CREATE TRIGGER removed AFTER DELETE ON documents BEGIN
        INSERT INTO search(search, rowid, title, text)
            VALUES ('delete', old.id, old.title, old.text); END;
CREATE TRIGGER edited AFTER UPDATE ON documents BEGIN
        INSERT INTO search(search, rowid, title, text)
            VALUES ('delete', old.id, old.title, old.text);
        INSERT INTO search(rowid, title, text) VALUES (new.id, new.title, new.text); END;
INSERT INTO documents VALUES (1, 'dictation', 1.79890012523387789731e+09, 'Buy milk.', 'Buy milk.');
INSERT INTO documents VALUES (2, 'transcript', 1.79890012523526859281e+09, 'Talk', 'Ann:	Hello there.');
INSERT INTO recordings VALUES (2, '"/talk.wav"', '[["Hello", 0.5, 0.9, 0.8], [" there.", 1.0, 1.4, 0.9]]', X'01FF');
INSERT INTO jobs VALUES (1, '"/talk.wav"', 'done', '', 2);
PRAGMA user_version = 1;
