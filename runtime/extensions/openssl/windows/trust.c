// Writes out the roots that Windows trusts for servers.
#include "core/output.h"
#include "php.h"

#include "os/windows/win32.h"

#include <os_traits.h>
#include <unistd.h>
#include <wincrypt.h>

static String *path;

static void remove_file(void) { unlink(path->data); }

// An administrator can limit what a root is trusted for. An empty list means every use, or none.
static bool is_for_servers(const CERT_CONTEXT *root) {
    DWORD size = 0;
    if (!CertGetEnhancedKeyUsage(root, 0, NULL, &size)) return false;
    CERT_ENHKEY_USAGE *uses = heap_allocate(size);
    SetLastError(0);
    bool is_known = CertGetEnhancedKeyUsage(root, 0, uses, &size);
    bool is_allowed = is_known && !uses->cUsageIdentifier && GetLastError() == (DWORD)CRYPT_E_NOT_FOUND;
    for (DWORD index = 0; is_known && index < uses->cUsageIdentifier; index++) {
        is_allowed |= !strcmp(uses->rgpszUsageIdentifier[index], szOID_PKIX_KP_SERVER_AUTH);
    }
    heap_free(uses);
    return is_allowed;
}

static bool is_in(HCERTSTORE store, const CERT_CONTEXT *root) {
    const CERT_CONTEXT *found =
        store ? CertFindCertificateInStore(store, X509_ASN_ENCODING, 0, CERT_FIND_EXISTING, root, NULL) : NULL;
    if (found) CertFreeCertificateContext(found);
    return found;
}

static bool write_certificate(int file, const CERT_CONTEXT *root) {
    DWORD size = 0, form = CRYPT_STRING_BASE64HEADER;
    CryptBinaryToStringA(root->pbCertEncoded, root->cbCertEncoded, form, NULL, &size);
    char *text = heap_allocate(size + 1);
    bool is_written = CryptBinaryToStringA(root->pbCertEncoded, root->cbCertEncoded, form, text, &size) &&
                      write_fully(file, text, size) == size;
    heap_free(text);
    return is_written;
}

Value php___export_trusted_roots(void) {
    static int count;
    if (!path) {
        path = string_printf("%s\\php-native-roots-XXXXXX", os_temporary_folder());
        int file = mkstemp(path->data);
        if (file < 0) raise_fatal("Cannot copy the trusted certificates to %s: %s", path->data, strerror(errno));
        atexit(remove_file);
        HCERTSTORE roots = CertOpenSystemStoreW(0, L"ROOT"), banned = CertOpenSystemStoreW(0, L"Disallowed");
        for (const CERT_CONTEXT *root = NULL; roots && (root = CertEnumCertificatesInStore(roots, root));) {
            if (is_for_servers(root) && !is_in(banned, root)) count += write_certificate(file, root);
        }
        if (roots) CertCloseStore(roots, 0);
        if (banned) CertCloseStore(banned, 0);
        close(file);
    }
    return count ? string_value(string_retain(path)) : NULL_VALUE;
}
