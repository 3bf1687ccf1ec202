<?php
// Windows keeps the certificates that it trusts in a store, and the libraries read files.

/** A temporary file with the store's certificates, which lasts until the program ends. Null if there are none. */
#[Internal, Native, Leaf]
function __export_trusted_roots(): ?string {}

#[Internal]
function __trusted_files(): array
{
    return (array) __export_trusted_roots();
}

#[Internal]
const __TRUSTED_FOLDERS = [];
