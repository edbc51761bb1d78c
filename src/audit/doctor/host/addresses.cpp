#include "doctor/host/devices.h"

#include <arpa/inet.h>
#include <bitset>
#include <ifaddrs.h>

namespace ucxkit::audit {
namespace {

std::vector<unsigned char> bytes_of(const sockaddr *address, int family)
{
    const auto *start =
        reinterpret_cast<const unsigned char *>(address) +
        (family == AF_INET ? offsetof(sockaddr_in, sin_addr) : offsetof(sockaddr_in6, sin6_addr));
    return {start, start + (family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr))};
}

std::string in_words(const std::vector<unsigned char> &bytes, int family)
{
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(family, bytes.data(), text.data(), text.size());
}

Address address_of(const ifaddrs &entry)
{
    const int family = entry.ifa_addr->sa_family;
    const std::vector<unsigned char> address = bytes_of(entry.ifa_addr, family);
    std::vector<unsigned char> subnet = bytes_of(entry.ifa_netmask, family);
    size_t length = 0;
    for (size_t i = 0; i < subnet.size(); i++) {
        length += std::bitset<8>(subnet[i]).count();
        subnet[i] &= address[i];
    }
    return {entry.ifa_name, in_words(address, family),
            in_words(subnet, family) + "/" + std::to_string(length)};
}

} // namespace

std::vector<Address> read_own_addresses()
{
    ifaddrs *first = nullptr;
    getifaddrs(&first);
    std::vector<Address> addresses;
    for (const ifaddrs *entry = first; entry != nullptr; entry = entry->ifa_next) {
        const bool is_ip =
            entry->ifa_addr != nullptr && has(std::array{AF_INET, AF_INET6}, entry->ifa_addr->sa_family);
        if (is_ip && !starts_with(address_of(*entry).address, "fe80")) {
            addresses.push_back(address_of(*entry));
        }
    }
    freeifaddrs(first);
    return addresses;
}

} // namespace ucxkit::audit
