package dev.tarn.security;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;

interface StoredTokens extends JpaRepository<StoredToken, UUID> {
  Optional<StoredToken> findByHash(String hash);

  List<StoredToken> findAllByOrderByName();
}
