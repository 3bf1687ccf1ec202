<?php
// Times cryptography and transfers. The servers are other processes, whose time is not counted.

require __DIR__ . '/timing.php';
require __DIR__ . '/../../test/fixtures/extensions/http/server.php';

final class Message
{
    public string $text, $key, $iv, $sealed, $signature, $signingKey, $url, $secureUrl;
    public OpenSSLAsymmetricKey $privateKey, $publicKey;
    /** @var resource */
    public $context;

    public function __construct(int $size, string $plain, string $secure, string $path)
    {
        [$this->text, $this->key, $this->iv] = [str_repeat('message ', $size), str_repeat('k', 32), str_repeat('i', 16)];
        $this->sealed = openssl_encrypt($this->text, 'aes-256-cbc', $this->key, 0, $this->iv);
        [$this->privateKey, $this->publicKey] = [openssl_pkey_get_private(AUTHORITY_KEY), openssl_pkey_get_public(AUTHORITY)];
        openssl_sign($this->text, $signature, $this->privateKey, 'sha256');
        $this->signature = $signature;
        $this->signingKey = sodium_crypto_sign_secretkey(sodium_crypto_sign_keypair());
        [$this->url, $this->secureUrl] = ["http://$plain$path", "https://$secure$path"];
        $this->context = stream_context_create(['ssl' => ['cafile' => saved(AUTHORITY)]]);
    }

    public function fetch(): string
    {
        $curl = curl_init($this->url);
        curl_setopt_array($curl, [CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => '', CURLOPT_HTTPHEADER => ['X-A: 1']]);
        return curl_exec($curl);
    }
}

$servers = [start_server('tcp', serve_http(...)), start_server('tls', serve_http(...))];

time_cases([
    'openssl_encrypt' => fn ($in) => openssl_encrypt($in->text, 'aes-256-gcm', $in->key, OPENSSL_RAW_DATA, $in->iv, $tag),
    'openssl_decrypt' => fn ($in) => openssl_decrypt($in->sealed, 'aes-256-cbc', $in->key, 0, $in->iv),
    'openssl_digest' => fn ($in) => openssl_digest($in->text, 'sha256'),
    'openssl_sign' => fn ($in) => openssl_sign($in->text, $signature, $in->privateKey, 'sha256'),
    'openssl_verify' => fn ($in) => openssl_verify($in->text, $in->signature, $in->publicKey, 'sha256'),
    'sodium_secretbox' => fn ($in) => sodium_crypto_secretbox($in->text, $in->iv . 'and more', $in->key),
    'sodium_generichash' => fn ($in) => sodium_crypto_generichash($in->text),
    'sodium_sign' => fn ($in) => sodium_crypto_sign_detached($in->text, $in->signingKey),
    'curl_exec' => fn ($in) => $in->fetch(),
    'http://' => fn ($in) => file_get_contents($in->url),
    'https://' => fn ($in) => file_get_contents($in->secureUrl, false, $in->context),
], new Message(4, ...$servers, path: '/text'), new Message(10000, ...$servers, path: '/large'));
