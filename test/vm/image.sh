#!/bin/sh
# Fills an empty folder with a Debian 12 disk, its kernel and initrd, and the keys. Argument: the folder.
set -eu
cd "$1"
PATH=$PATH:/usr/sbin
umask 022

# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
: "${mirror:?apt knows no Debian mirror. Add one to its sources and run apt-get update.}"

add() {
  mkdir -p "$(dirname "files$1")"
  cat >"files$1"
}

ssh-keygen -q -t ed25519 -N '' -C test -f key
ssh-keygen -q -t ed25519 -N '' -C test -f host_key
add /root/.ssh/authorized_keys <key.pub
add /etc/skel/.ssh/authorized_keys <key.pub
add /etc/ssh/test_host_key <host_key
chmod 600 files/etc/ssh/test_host_key
echo 'HostKey /etc/ssh/test_host_key' | add /etc/ssh/sshd_config.d/test.conf
echo '/dev/vda / ext4 defaults 0 0' | add /etc/fstab
# Unpacking every driver is slow under emulation.
echo 'MODULES=list' | add /etc/initramfs-tools/conf.d/small
printf '%s\n' virtio_pci virtio_blk virtio_net | add /usr/share/initramfs-tools/modules.d/virtio

add /etc/systemd/network/qemu.network <<'END'
[Match]
Name=eth0
[Network]
Address=10.0.2.15/24
LinkLocalAddressing=no
END

add /etc/systemd/system/announce-boot.service <<'END'
[Unit]
Wants=network-online.target
After=network-online.target ssh.service systemd-logind.service systemd-user-sessions.service
[Service]
Type=oneshot
ExecStart=sh -c 'echo Ready for tests >/dev/ttyS0'
[Install]
WantedBy=multi-user.target
END

cat >customize.sh <<'END'
set -eu
echo vm >/etc/hostname
echo '127.0.0.1 localhost vm' >/etc/hosts
for account in lab owner; do useradd --create-home --shell /bin/bash "$account"; done
systemctl enable systemd-networkd announce-boot
# Timers would add load in the middle of a test, and a login prompt would hang up on the announcement.
systemctl mask timers.target getty.target
# Root only observes, so it gets no session and no user manager.
sed -i '/pam_systemd/i session [success=1 default=ignore] pam_succeed_if.so quiet uid eq 0' /etc/pam.d/common-session
END

tar -cf files.tar --owner=0 --group=0 -C files .
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the new root
mmdebstrap --variant=apt --architectures=amd64 \
  --include=linux-image-cloud-amd64,systemd-sysv,udev,libpam-systemd,dbus,dbus-user-session,polkitd \
  --include=openssh-server,stress-ng,perl,procps,util-linux \
  --dpkgopt=force-unsafe-io \
  --essential-hook='tar-in files.tar /' \
  --customize-hook='upload customize.sh /tmp/customize.sh' \
  --customize-hook='chroot "$1" sh -c "sh /tmp/customize.sh && rm /tmp/customize.sh"' \
  bookworm root.tar "$mirror"

# Under fakeroot the files keep their owners, whoever builds the disk.
mkdir root
fakeroot sh -c 'tar -xpf root.tar --numeric-owner -C root && mke2fs -q -t ext4 -d root disk.raw 4G'
cp root/boot/vmlinuz-* kernel
cp root/boot/initrd.img-* initrd
rm -rf root root.tar files files.tar customize.sh
