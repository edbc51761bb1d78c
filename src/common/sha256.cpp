#include "common/sha256.h"

#include "common/error.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fmt/format.h>
#include <fstream>
#include <memory>
#include <openssl/evp.h>

namespace ucxkit::disk {

std::string sha256_of(const std::string &path)
{
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX *)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    if (!hash || EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr) != 1) {
        throw InputError(path, "cannot be hashed: this libcrypto offers no SHA-256");
    }
    std::ifstream file(path, std::ios::binary);
    std::array<char, 65536> block;
    while (file.read(block.data(), block.size()).gcount() > 0) {
        EVP_DigestUpdate(hash.get(), block.data(), file.gcount());
    }
    if (!file.eof()) {
        throw InputError(path, strerror(errno));
    }
    std::array<unsigned char, 32> digest{};
    EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr);
    std::string text;
    for (const unsigned byte : digest) {
        text += fmt::format("{:02x}", byte);
    }
    return text;
}

} // namespace ucxkit::disk
