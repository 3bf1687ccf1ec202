<?php
// Files to upload in a form.

#[NotSerializable]
class CURLFile
{
    public string $name = '';
    public string $mime = '';
    public string $postname = '';

    public function __construct(string $filename, ?string $mime_type = null, ?string $posted_filename = null)
    {
        __check_path(1, $filename);
        [$this->name, $this->mime, $this->postname] = [$filename, $mime_type ?? '', $posted_filename ?? ''];
    }

    #[Tentative]
    public function getFilename(): string
    {
        return $this->name;
    }

    #[Tentative]
    public function getMimeType(): string
    {
        return $this->mime;
    }

    #[Tentative]
    public function getPostFilename(): string
    {
        return $this->postname;
    }

    #[Tentative]
    public function setMimeType(string $mime_type): void
    {
        $this->mime = $mime_type;
    }

    #[Tentative]
    public function setPostFilename(string $posted_filename): void
    {
        $this->postname = $posted_filename;
    }
}

class CURLStringFile
{
    public string $data;
    public string $postname;
    public string $mime;

    public function __construct(string $data, string $postname, string $mime = 'application/octet-stream')
    {
        [$this->data, $this->postname, $this->mime] = [$data, $postname, $mime];
    }
}

function curl_file_create(string $filename, ?string $mime_type = null, ?string $posted_filename = null): CURLFile
{
    return new CURLFile($filename, $mime_type, $posted_filename);
}
