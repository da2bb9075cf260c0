package perfbot;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;

/** Turns a file of certificates into a trust store, since a JVM reads no other kind. */
public final class TrustStore {
  private TrustStore() {}

  public static void main(String[] paths) throws Exception {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    try (InputStream bundle = new FileInputStream(paths[0]); OutputStream file = new FileOutputStream(paths[1])) {
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(bundle)) {
        store.setCertificateEntry("ca-" + store.size(), one);
      }
      store.store(file, new char[0]);
    }
  }
}
