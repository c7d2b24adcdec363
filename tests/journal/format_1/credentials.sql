BEGIN TRANSACTION;
CREATE TABLE teams (
        name TEXT PRIMARY KEY COLLATE NOCASE,
        display_name TEXT NOT NULL,
        digest BLOB
    );
INSERT INTO "teams" VALUES('Red','The Reds',X'1A79A4D60DE6718E8E5B326E338AE533');
INSERT INTO "teams" VALUES('gone','',NULL);
COMMIT;
PRAGMA user_version = 1;
